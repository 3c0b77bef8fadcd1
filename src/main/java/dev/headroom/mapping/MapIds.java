package dev.headroom.mapping;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * R8 gives each build's mapping an id. Where it also names every source file after that id, a stack says by itself
 * which mapping restores it.
 */
public final class MapIds {
    private static final String ID = "(?<id>[\\w.-]{1,128}+)";

    // # pg_map_id: 5b46fdc
    private static final Pattern HEADER = Pattern.compile("#\\s*+pg_map_id:\\s*+" + ID + "\\s*+");

    // at a.b.c(r8-map-id-5b46fdc:12), or as Bugsnag has it: r8-map-id-5b46fdc:12 - a.b.c
    private static final Pattern SOURCE_FILE = Pattern.compile("r8-map-id-" + ID + "(?::\\d|\\))");

    private MapIds() {}

    /** The id in one line of a mapping's header. {@link MappingSplitter#split} finds it in a whole file. */
    public static Optional<String> inHeader(String line) {
        Matcher header = HEADER.matcher(line);
        return header.matches() ? Optional.of(header.group("id")) : Optional.empty();
    }

    /** The id that the first such frame of a stack trace has as its source file. */
    public static Optional<String> inStack(String stackTrace) {
        Matcher file = SOURCE_FILE.matcher(stackTrace);
        return file.find() ? Optional.of(file.group("id")) : Optional.empty();
    }
}
