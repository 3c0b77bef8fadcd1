package dev.headroom.logcat;

import static dev.headroom.logcat.LogLine.UNKNOWN;

import dev.headroom.logcat.LogLine.Writer;
import dev.headroom.text.Colours;
import dev.headroom.text.Cursor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits the lines of a text log into time, writer and message. The format may change from line to line. */
final class LogPrefixes {
    private static final Pattern QUOTE = Pattern.compile("\\ufeff?[ \\t>,/`]*+(?:\\[ *+(?:\\+\\d++ ms)?+] )?");
    private static final Pattern LOG_SECTION =
            Pattern.compile("------ (?:(?:SYSTEM|MAIN|EVENT|CRASH) LOG|KERNEL LOG \\(logcat)");
    private static final Pattern STACK_LINE = Pattern.compile("at |Caused by: |java\\.|Process: |\\.\\.\\. ");

    private final LogFormats formats = new LogFormats();
    private final LogClock clock;
    private final Matcher quote = QUOTE.matcher("");
    private Writer last = Writer.NOBODY;
    private boolean inLongEntry;

    /** A blank line ends an entry of the format {@code long}, or lies within one. What follows it tells which. */
    private boolean pastBlankLine;

    private boolean bugreport;
    private boolean inOtherSection;

    LogPrefixes(LogClock clock) {
        this.clock = clock;
    }

    /** Null for a line without a message. */
    @Nullable
    LogLine read(String raw) {
        String line = Colours.removed(raw).replace('\u00a0', ' ');
        clock.nextLine();
        if (outsideLogs(line)) {
            return null;
        }
        int start = line.isEmpty()
                        || Cursor.isDigit(line.charAt(0))
                        || !quote.reset(line).lookingAt()
                ? 0
                : quote.end();
        if (start == line.length()) {
            pastBlankLine = true;
            return null;
        }
        if (line.startsWith("[ ", start)) {
            int time = afterSpaces(line, start + 1);
            int end = clock.read(line, time);
            Writer header = end > time ? formats.longHeader(line, end) : null;
            if (header != null) {
                last = header;
                inLongEntry = true;
                pastBlankLine = false;
                return null;
            }
        }
        if (inLongEntry && !pastBlankLine) {
            return line(line);
        }
        int end = clock.read(line, start);
        int rest = afterSpaces(line, end > start && line.startsWith(":", end) ? end + 1 : end);
        LogFormats.Entry entry = formats.read(line, rest);
        if (inLongEntry && (entry == null || entry.writer().pid() == UNKNOWN)) {
            return line(line);
        }
        inLongEntry = false;
        if (entry == null) {
            return unprefixed(line, start, end > start);
        }
        last = hiddenRepeatsFilled(entry.writer());
        return line(entry.message());
    }

    /** Android Studio can leave out a tag and a package that repeat those of the line before. */
    private Writer hiddenRepeatsFilled(Writer writer) {
        boolean hidden = writer.tag().isEmpty()
                && writer.processName() == null
                && (writer.pid() == UNKNOWN || writer.pid() == last.pid());
        return hidden && (writer.tid() == UNKNOWN || writer.tid() == last.tid()) ? last : writer;
    }

    /** Android Studio prints a prefix on only the first line of a message. */
    private LogLine unprefixed(String line, int start, boolean hasTime) {
        boolean indented = start > 0 && Cursor.isSpace(line.charAt(start - 1));
        if (hasTime || !(indented || STACK_LINE.matcher(line).lookingAt())) {
            last = Writer.NOBODY;
        }
        return line(line);
    }

    /** The other sections of a bug report tell again of crashes that its logs have, or that are long past. */
    private boolean outsideLogs(String line) {
        if (line.startsWith("== dumpstate")) {
            inOtherSection = true;
            clock.readReportHeading(line);
        } else if (line.startsWith("------ ")) {
            bugreport |= inOtherSection || line.startsWith("------ SYSTEM LOG");
            inOtherSection = bugreport && !LOG_SECTION.matcher(line).lookingAt();
        }
        return inOtherSection;
    }

    private LogLine line(String message) {
        return new LogLine(clock.at(), clock.timed(), last, message);
    }

    private static int afterSpaces(String line, int from) {
        int i = from;
        while (i < line.length() && Cursor.isSpace(line.charAt(i))) {
            i++;
        }
        return i;
    }
}
