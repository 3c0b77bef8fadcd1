package dev.headroom.logcat;

import dev.headroom.art.OomMessages;
import dev.headroom.telemetry.Oom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A stack trace while its lines arrive. Long ones lose their deepest frames, never the causes at their end. */
final class LoggedStack {
    private static final int MAX_FRAMES_PER_EXCEPTION = 64;
    private static final int MAX_LENGTH = 32 * 1024;
    private static final int MAX_LINE = 2 * 1024;
    private static final int MAX_HEADING_LINES = 20;
    private static final long MAX_GAP_MILLIS = 2_000;

    private static final Pattern FRAME = Pattern.compile("at \\S|\\.\\.\\. \\d");
    private static final Pattern CAUSE = Pattern.compile("Caused by: |Suppressed: ");
    private static final Pattern CRASH_HEADER = Pattern.compile("FATAL EXCEPTION|^Process: \\S++ PID: |^PID: ");

    final LogLine first;
    final boolean fatal;

    private final StringBuilder text = new StringBuilder();
    private long lastAt;
    private int lines;
    private int frames;
    private int headingLines;
    private boolean anyFrame;

    LoggedStack(LogLine first, boolean fatal) {
        this.first = first;
        this.fatal = fatal;
        lastAt = first.at();
        appendHeading(first.message().strip());
    }

    /** Takes the writer's next line if it goes on with this trace. */
    boolean add(LogLine line) {
        String message = line.message().strip();
        if (isStale(line) || RunOoms.startsCrash(message)) {
            return false;
        }
        if (FRAME.matcher(message).lookingAt()) {
            anyFrame = true;
            append("\t" + message, ++frames <= MAX_FRAMES_PER_EXCEPTION);
        } else if (CAUSE.matcher(message).lookingAt()) {
            frames = 0;
            headingLines = 0;
            // Indentation is what sets a suppressed exception and its causes apart.
            append((message.startsWith("S") || line.message().startsWith("\t") ? "\t" : "") + message, true);
        } else if (fatal && frames == 0 && ++headingLines <= MAX_HEADING_LINES) {
            appendHeading(message);
        } else {
            return false;
        }
        lastAt = line.at();
        return true;
    }

    boolean isStale(LogLine line) {
        return line.at() - lastAt > MAX_GAP_MILLIS;
    }

    private void appendHeading(String line) {
        append(line, !CRASH_HEADER.matcher(line).find());
    }

    private void append(String line, boolean keep) {
        lines++;
        int room = line.contains("OutOfMemoryError") ? MAX_LENGTH + 4 * MAX_LINE : MAX_LENGTH;
        if (keep && text.length() < room) {
            text.append(text.isEmpty() ? "" : "\n").append(line, 0, Math.min(line.length(), MAX_LINE));
        }
    }

    int lines() {
        return lines;
    }

    /** Null if this is another exception, or a remark about an error that was thrown elsewhere. */
    @Nullable
    Oom toOom() {
        String trace = text.toString();
        boolean thrown =
                fatal || anyFrame || trace.startsWith("java.lang.OutOfMemoryError") || trace.startsWith("Caused by: ");
        return thrown && OomMessages.mentionsOom(trace)
                ? OomMessages.parse(first.at(), null, trace, fatal, null)
                : null;
    }
}
