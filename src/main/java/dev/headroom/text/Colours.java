package dev.headroom.text;

import java.util.regex.Pattern;

/** The escape sequences with which a terminal is told to colour text. */
public final class Colours {
    // ESC[38;5;40m, or an ESC that starts no whole sequence
    private static final Pattern COLOUR = Pattern.compile("\u001b(?:\\[[\\d;]{0,20}+m)?+");

    private Colours() {}

    /** No ESC is left, since the text on both sides of a removed sequence could else join into a new one. */
    public static String removed(String text) {
        return text.indexOf('\u001b') < 0 ? text : COLOUR.matcher(text).replaceAll("");
    }
}
