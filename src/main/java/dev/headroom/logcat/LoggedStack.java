package dev.headroom.logcat;

import dev.headroom.art.OomClue;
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

    // java_vm_ext.cc:542] starts each line of what ART says as it aborts
    private static final Pattern RUNTIME_SOURCE = Pattern.compile("^[\\w/.-]{1,100}+:\\d{1,6}+]");

    // "main" prio=5 tid=1 Runnable
    private static final Pattern THREAD = Pattern.compile("\"[^\"]{0,200}+\" (?:daemon )?+prio=\\d");

    /** What the runtime prints about a thread besides its Java frames. */
    private static final Pattern DETAIL = Pattern.compile("$|[|(]|- |native: |kernel: |in call to |from ");

    /** Who printed it, and why. */
    enum Source {
        /** The app, about an error that it caught. */
        APP,
        /** The handler of uncaught exceptions. */
        CRASH,
        /** The runtime, as it ends a process in which the error was left pending. */
        ABORT,
        /** The runtime, where it has no room to give the error a stack. Dalvik does so for every error. */
        THREAD_DUMP
    }

    final LogLine first;
    final Source source;

    private final OomClue clue;
    private final StringBuilder text = new StringBuilder();
    private long lastAt;
    private int lines;
    private int frames;
    private int headingLines;
    private boolean anyFrame;

    /** @param clue from the lines just before */
    LoggedStack(LogLine first, String heading, Source source, OomClue clue) {
        this.first = first;
        this.source = source;
        this.clue = clue;
        lastAt = first.at();
        appendHeading(heading.strip());
    }

    static boolean startsThreadDump(String message) {
        return message.contains(" prio=") && THREAD.matcher(message.strip()).lookingAt();
    }

    boolean isFatal() {
        return source == Source.CRASH || source == Source.ABORT;
    }

    /** Takes the writer's next line if it goes on with this trace. */
    boolean add(LogLine line) {
        String message =
                RUNTIME_SOURCE.matcher(line.message().strip()).replaceFirst("").strip();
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
        } else if (source == Source.CRASH && frames == 0 && ++headingLines <= MAX_HEADING_LINES) {
            appendHeading(message);
        } else if (!isRuntimesDetail(message)) {
            return false;
        }
        lastAt = line.at();
        return true;
    }

    /** An abort gives the error's frames and then the thread's, which serve only where the error has none. */
    private boolean isRuntimesDetail(String message) {
        return (source == Source.ABORT || source == Source.THREAD_DUMP)
                && (DETAIL.matcher(message).lookingAt()
                        || (source == Source.ABORT && !anyFrame && startsThreadDump(message)));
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
        boolean thrown = isFatal()
                || anyFrame
                || trace.startsWith("java.lang.OutOfMemoryError")
                || trace.startsWith("Caused by: ");
        return thrown && OomMessages.mentionsOom(trace)
                ? clue.applyTo(OomMessages.parse(first.at(), null, trace, isFatal(), null))
                : null;
    }
}
