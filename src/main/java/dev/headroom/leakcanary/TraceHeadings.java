package dev.headroom.leakcanary;

import dev.headroom.leakcanary.PrintedTrace.Heading;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the lines around a trace: its library pattern, retained size and signature. */
final class TraceHeadings {
    // Leak pattern: instance field android.view.ViewRootImpl#mView
    // 1500 bytes retained by leaking objects
    // Signature: da39a3ee5e6b4b0d3255bfef95601890afd80709
    private static final Pattern KEY = Pattern.compile(
            "(?<pattern>(?:Known l|L)eak pattern:)|(?<description>Description:)"
                    + "|(?<![\\d.,-])(?<retained>\\d{1,18}+) bytes retained|Displaying only 1 leak trace"
                    + "|(?:Signature|Leak fingerprint):\\s{0,9}+(?<signature>\\p{XDigit}{20,40}+\\b)?|(?<section>={8,}+|LEAKS\\b)");

    /** The 2.0 betas print a data class, whose other fields follow the trace. */
    private static final Pattern TRAILER = Pattern.compile(
            ", retainedHeapByteSize=(?:(?<retained>\\d{1,18}+)|null)(?:, pattern=(?<pattern>.{1,300}?), description=)?");

    private static final Pattern AFTER_TRACE =
            Pattern.compile("={4}|`{3}|~{3}|METADATA|</|, retainedHeap|Build\\.VERSION");

    private TraceHeadings() {}

    /** Whether an unmarked line is no longer about the leaking object. */
    static boolean endsTrace(String line) {
        return line.isEmpty()
                || AFTER_TRACE.matcher(line).lookingAt()
                || KEY.matcher(line).find();
    }

    /** Where the next heading starts in the text, or its length. */
    static int startIn(String text) {
        Matcher key = KEY.matcher(text);
        return key.find() ? key.start() : text.length();
    }

    static Heading read(List<String> above, String below) {
        Matcher trailer = TRAILER.matcher(below);
        if (trailer.lookingAt()) {
            return new Heading(
                    trailer.group("pattern"),
                    null,
                    trailer.group("retained") == null ? null : Long.valueOf(trailer.group("retained")),
                    null);
        }
        String text = String.join("\n", above);
        String pattern = null;
        String description = null;
        Long retained = null;
        String signature = null;
        Matcher key = KEY.matcher(text);
        while (key.find()) {
            // A signature closes a heading. If more follows, it belonged to a trace that was left out.
            if (key.group("section") != null || signature != null) {
                pattern = null;
                description = null;
                retained = null;
                signature = null;
            }
            if (key.group("pattern") != null) {
                List<String> lines = value(text, key.end());
                pattern = lines.isEmpty() ? null : PrintedObject.unwrap(lines.get(0), lines.subList(1, lines.size()));
            } else if (key.group("description") != null) {
                List<String> lines = value(text, key.end());
                description = lines.isEmpty() ? null : String.join("\n", lines);
            } else if (key.group("retained") != null) {
                retained = Long.valueOf(key.group("retained"));
            } else if (key.group("signature") != null) {
                signature = key.group("signature").toLowerCase(Locale.ROOT);
            }
        }
        return new Heading(pattern, description, retained, signature);
    }

    /** The lines up to the next key. */
    private static List<String> value(String text, int from) {
        Matcher next = KEY.matcher(text);
        return text.substring(from, next.find(from) ? next.start() : text.length())
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }
}
