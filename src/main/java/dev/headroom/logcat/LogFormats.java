package dev.headroom.logcat;

import static dev.headroom.logcat.LogLine.UNKNOWN;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.logcat.LogLine.Writer;
import dev.headroom.text.Cursor;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which logcat and the tools around it name a line's writer, after its time. One instance reads one log.
 */
final class LogFormats {
    private static final String LEVEL = "(?:[VDIWEFA]|VERBOSE|DEBUG|INFO|WARN|ERROR|ASSERT)";
    private static final String PID = "(?<pid>\\d{1,7}+)";
    private static final String TID = "(?<tid>\\d{1,7}+)";
    private static final String UID = "(?:[\\w.-]{1,40}+: *+)?";
    private static final String TAG = "(?<tag>[^:﹕]{0,100}+)[:﹕] ?";
    private static final String THREADTIME = PID + " ++" + TID + " ++" + LEVEL + " " + TAG;
    private static final String TAG_WITH_COLONS = "(?<tag>[^(:]{0,100}+(?::(?! )[^(:]{0,100}+){0,4}+)";

    record Entry(Writer writer, String message) {}

    // [ 03-22 14:09:12.173  1234: 1240 I/tag ]
    private final Format longHeader = new Format(
            "]", " *+" + UID + PID + ": *+(?:" + TID + "|0x\\p{XDigit}++) " + LEVEL + "/(?<tag>.{0,100}?) ]\\s*+$");

    // I( 1234) message  (tag)
    private final Format process =
            new Format("(", LEVEL + "\\( *+" + UID + PID + "\\) (?=.*  \\((?<tag>[^()]{0,100}+)\\)$)");

    // 12157-12162 tag   com.example.app   I  message, where all but the level can be left out
    private final Format studio = new Format(
            "  ",
            "(?:" + PID + "(?:-" + TID + ")?+ ++)?+"
                    + "(?:(?<tag>\\S{1,100}+(?: \\S{1,40}+){0,3}?) ++)??(?:(?<name>[\\w.:-]{1,200}+) ++)?"
                    + "[VDIWEFA](?:  |(?<=  .) ?$)");

    private final List<Format> formats = List.of(
            // 1234  1240 I tag     : message
            new Format(" ", THREADTIME),
            // I/tag( 1234): message
            new Format("(", LEVEL + "/" + TAG_WITH_COLONS + "\\( *+" + UID + PID + "\\)[:﹕] ?"),
            // u0_a12  1234  1240 I tag     : message
            new Format(" ", "[\\w.-]{1,40}+:? ++" + THREADTIME),
            // 2284-2653/com.example.app I/tag: message
            new Format("/", "(?:" + PID + "-" + TID + ")?+/?+(?<name>[^\\s/]{0,200}+) ++" + LEVEL + "/" + TAG),
            // I/tag: message
            new Format("/", LEVEL + "/" + TAG),
            process,
            // I( 1234: 1240) message
            new Format("(", LEVEL + "\\( *+" + UID + PID + ": *+" + TID + "\\) ?"),
            studio,
            // I tag: message
            new Format(": ", "[VDIWEF] (?! )" + TAG),
            // Debug (3338) / tag: message
            new Format("(", "(?:Verbose|Debug|Info|Warning|Error) \\(" + PID + "\\) / " + TAG),
            // [tag] message
            new Format("[", "\\[(?<tag>[^\\]]{1,100}+)] ?"));

    private boolean loneColumnIsTag;

    /** Android Studio writes ? or pid-1234 for a name that it does not know, and shortens long ones with dots. */
    static @Nullable String processName(@Nullable String column) {
        boolean known = column != null
                && !column.isEmpty()
                && column.length() <= 200
                && Cursor.isLetter(column.charAt(0))
                && !column.startsWith("pid-")
                && !column.contains("...");
        return known ? column : null;
    }

    /** The writer, if the rest of the line is that of a header in the long format. */
    @Nullable
    Writer longHeader(String line, int from) {
        return longHeader.startsAt(line, from) ? longHeader.writer() : null;
    }

    @Nullable
    Entry read(String line, int from) {
        for (Format format : formats) {
            if (format.startsAt(line, from)) {
                int start = format.matcher.end();
                int end = format.equals(process) ? format.matcher.start("tag") - "  (".length() : line.length();
                Writer writer = format.equals(studio) ? studioWriter() : format.writer();
                return new Entry(writer, line.substring(start, Math.max(start, end)));
            }
        }
        return null;
    }

    /** With one of its two columns hidden, only a capital letter shows that the other holds tags. */
    private Writer studioWriter() {
        Writer writer = studio.writer();
        String lone = writer.tag().isEmpty() ? writer.processName() : null;
        loneColumnIsTag |= lone != null && Character.isUpperCase(lone.charAt(0));
        return lone != null && loneColumnIsTag ? new Writer(writer.pid(), writer.tid(), lone, null) : writer;
    }

    private static final class Format {
        final Matcher matcher;
        private final String sign;

        private final boolean hasPid;
        private final boolean hasTid;
        private final boolean hasTag;
        private final boolean hasName;

        /** A pattern is slow to fail, so it is tried only on lines that hold {@code sign}, as all its matches do. */
        Format(String sign, String regex) {
            this.sign = sign;
            matcher = Pattern.compile(regex).matcher("");
            hasPid = regex.contains("<pid>");
            hasTid = regex.contains("<tid>");
            hasTag = regex.contains("<tag>");
            hasName = regex.contains("<name>");
        }

        boolean startsAt(String line, int from) {
            return line.contains(sign)
                    && matcher.reset(line).region(from, line.length()).lookingAt();
        }

        Writer writer() {
            return new Writer(
                    hasPid ? number("pid") : UNKNOWN,
                    hasTid ? number("tid") : UNKNOWN,
                    hasTag ? requireNonNullElse(matcher.group("tag"), "").strip() : "",
                    hasName ? processName(matcher.group("name")) : null);
        }

        private int number(String group) {
            String digits = matcher.group(group);
            return digits == null ? UNKNOWN : Integer.parseInt(digits);
        }
    }
}
