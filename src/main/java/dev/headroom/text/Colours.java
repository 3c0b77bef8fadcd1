package dev.headroom.text;

import java.util.regex.Pattern;

/** The escape sequences with which a terminal is told to colour text. */
public final class Colours {
    public static final Pattern COLOUR = Pattern.compile("\u001b\\[[\\d;]{0,20}+m");

    private Colours() {}
}
