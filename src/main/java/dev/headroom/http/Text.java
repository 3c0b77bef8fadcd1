package dev.headroom.http;

/** Makes users' text fit to store. */
public final class Text {
    /** The longest id, version, screen or other name. */
    public static final int MAX_NAME = 128;

    private static final char REPLACEMENT = '\uFFFD';

    private Text() {}

    /** At most so many characters of it, without the NUL that PostgreSQL's text can't hold. */
    public static String clipped(String text, int maxLength) {
        return (text.length() > maxLength ? text.substring(0, maxLength) : text).replace('\0', REPLACEMENT);
    }

    /** A {@link #name}, cut to the longest that one may be. */
    public static String clippedName(String text) {
        return name(clipped(text, MAX_NAME));
    }

    /** A name on one line. Tabs separate names where they are stored, so no name holds a control character. */
    public static String name(String text) {
        String name = text.strip();
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) < ' ' || Character.isSurrogate(name.charAt(i))) {
                // Half a surrogate pair would read back as another name.
                return name.replaceAll("[\\x00-\\x1f\\p{Cs}]", String.valueOf(REPLACEMENT));
            }
        }
        return name;
    }
}
