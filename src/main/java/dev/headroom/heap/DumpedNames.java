package dev.headroom.heap;

/** A dump can call a class or a field anything, yet the name must fit into one line of a trace. */
public final class DumpedNames {
    public static final int MAX_LENGTH = 1000;
    public static final String UNKNOWN = "unknown";

    private DumpedNames() {}

    /** The name within {@link #MAX_LENGTH}, and with {@code _} for each space and control character. */
    public static String printable(String dumped) {
        char[] name = dumped.substring(0, Math.min(dumped.length(), MAX_LENGTH)).toCharArray();
        for (int i = 0; i < name.length; i++) {
            name[i] = Character.isISOControl(name[i]) || Character.isSpaceChar(name[i]) ? '_' : name[i];
        }
        return name.length == 0 ? UNKNOWN : new String(name);
    }
}
