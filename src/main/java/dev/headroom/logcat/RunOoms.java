package dev.headroom.logcat;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.art.NativeRuntimes;
import dev.headroom.art.OomClue;
import dev.headroom.art.OomMessages;
import dev.headroom.logcat.HeldOom.Stage;
import dev.headroom.logcat.LoggedStack.Source;
import dev.headroom.telemetry.Oom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes one OOM of all the lines about it. The runtime logs an error as it throws it, the app may log it again, and a
 * crash or an abort logs it once more, so each is held until neither could still follow.
 */
final class RunOoms {
    private static final long SAME_ERROR_MILLIS = 5_000;

    /** While it dies of one error, a thread throws more with other messages. */
    private static final long CASCADE_MILLIS = 1_000;

    /** An abort that names no cause is put down to an error that its thread threw this recently. */
    private static final long ABORT_MILLIS = 2_000;

    private static final int MAX_HELD = 16;
    private static final int MAX_OPEN_STACKS = 8;
    private static final int MAX_MESSAGE = 2 * 1024;

    private static final String THROWING = "Throwing OutOfMemoryError";
    private static final String DALVIK_THROWING = "Out of memory on a ";

    private final LogOutput output;
    private final Consumer<Oom> sink;
    private final LongConsumer growthLimit;
    private final List<LoggedStack> open = new ArrayList<>();
    private final List<HeldOom> held = new ArrayList<>();
    private OomClue clue = OomClue.NONE;
    private long clueAt;
    private boolean died;

    /** A fatal error without frames waits for those of its tombstone. */
    private @Nullable Oom death;

    RunOoms(LogOutput output, Consumer<Oom> sink, LongConsumer growthLimit) {
        this.output = output;
        this.sink = sink;
        this.growthLimit = growthLimit;
    }

    static boolean startsCrash(String message) {
        return message.contains("FATAL EXCEPTION");
    }

    static boolean isAboutError(String message) {
        return startsCrash(message) || message.contains(THROWING) || message.contains(DALVIK_THROWING);
    }

    /** Returns whether the line is about an error. */
    boolean accept(LogLine line) {
        String message = line.message();
        boolean namesOom = message.contains("OutOfMemoryError");
        if (namesOom && message.contains(THROWING)) {
            thrown(line, quotedMessage(message));
        } else if (message.contains(DALVIK_THROWING)
                && HeldOom.DALVIK.matcher(message).find()) {
            thrown(line, message.substring(message.indexOf(DALVIK_THROWING)));
        } else if (goesOnWithStack(line)) {
            return true;
        } else if (!namesOom && NativeRuntimes.ranOut(message)) {
            nativeRuntimeRanOut(line);
        } else if (Aborts.isAbort(message)) {
            return aborted(line);
        } else if (startsCrash(message) || (namesOom && OomMessages.mentionsOom(message))) {
            boolean crash = startsCrash(message) || line.writer().tag().equals("AndroidRuntime");
            begin(line, message, crash ? Source.CRASH : Source.APP);
        } else {
            noteClue(line);
            return beginThreadDump(line);
        }
        return true;
    }

    void beginCrash(LogLine line) {
        begin(line, line.message(), Source.CRASH);
    }

    boolean holdsAny() {
        return !open.isEmpty() || !held.isEmpty() || death != null;
    }

    boolean died() {
        return died;
    }

    void settle() {
        closeIf(stack -> true);
        release(Long.MAX_VALUE);
        if (death != null) {
            sink.accept(death);
            death = null;
        }
    }

    // Throwing OutOfMemoryError "Failed to allocate …" (VmSize 3384381 kB)
    private static String quotedMessage(String line) {
        int start = line.indexOf('"', line.indexOf(THROWING)) + 1;
        int end = line.lastIndexOf('"');
        return start == 0 ? "" : line.substring(start, end >= start ? end : line.length());
    }

    private void thrown(LogLine line, String message) {
        closeIf(stack -> stack.isStale(line)
                || (!stack.isFatal()
                        && stack.first.writer().tid() == line.writer().tid()));
        Oom oom = read(line, message, false);
        HeldOom last = lastOfThread(line, SAME_ERROR_MILLIS);
        // The recursive case is a failure to build the error that was just logged.
        if (last != null && line.message().contains("recursive case)")) {
            return;
        }
        boolean retry = last != null && last.isRetriedBy(oom, line);
        if (retry) {
            held.remove(last);
        }
        hold(oom, line, retry ? Stage.RETRIED : Stage.THROWN);
    }

    private void nativeRuntimeRanOut(LogLine line) {
        closeIf(stack -> true);
        Oom oom = read(line, line.message().strip(), NativeRuntimes.diesOf(line.message()));
        if (oom.fatal()) {
            die(oom, line);
        } else {
            hold(oom, line, Stage.THROWN);
        }
    }

    private boolean aborted(LogLine line) {
        closeIf(stack -> true);
        if (Aborts.namesOom(line.message())) {
            begin(line, Aborts.heading(line.message()), Source.ABORT);
            return true;
        }
        HeldOom last = lastOfThread(line, ABORT_MILLIS);
        if (Aborts.namesOtherException(line.message())) {
            release(Long.MAX_VALUE);
        } else if (last != null) {
            output.used(1);
            die(last.oom().asFatal(), line);
        }
        return false;
    }

    private boolean goesOnWithStack(LogLine line) {
        for (LoggedStack stack : open) {
            if (stack.first.writer().tid() == line.writer().tid()
                    && stack.first.writer().tag().equals(line.writer().tag())) {
                boolean taken = stack.add(line);
                if (!taken) {
                    closeIf(stack::equals);
                }
                return taken;
            }
        }
        return false;
    }

    /** The dump names no error, so it gets the heading of the one that its thread just threw. */
    private boolean beginThreadDump(LogLine line) {
        HeldOom last = !held.isEmpty() && LoggedStack.startsThreadDump(line.message())
                ? lastOfThread(line, SAME_ERROR_MILLIS)
                : null;
        if (last == null || last.oom().stackTrace() != null) {
            return false;
        }
        begin(
                line,
                "java.lang.OutOfMemoryError: " + requireNonNullElse(last.oom().message(), ""),
                Source.THREAD_DUMP);
        return true;
    }

    private void begin(LogLine line, String heading, Source source) {
        closeIf(stack -> stack.isStale(line) || open.size() == MAX_OPEN_STACKS);
        open.add(new LoggedStack(line, heading, source, clueFor(line)));
    }

    /** ART's own account of a refusal is worth more than another line's complaint that follows it. */
    private void noteClue(LogLine line) {
        OomClue found = OomClue.inLine(line.message());
        if (!found.equals(OomClue.NONE)
                && (found.refusedLargeObject() || !clueFor(line).refusedLargeObject())) {
            clue = found;
            clueAt = line.at();
        }
    }

    private OomClue clueFor(LogLine line) {
        return Math.abs(line.at() - clueAt) <= SAME_ERROR_MILLIS ? clue : OomClue.NONE;
    }

    /** In the order they began, so that an error that was logged and then thrown on meets its crash. */
    private void closeIf(Predicate<LoggedStack> done) {
        List<LoggedStack> closing = open.stream().filter(done).toList();
        if (closing.stream().anyMatch(LoggedStack::isFatal)) {
            closing = List.copyOf(open.subList(0, open.indexOf(closing.get(closing.size() - 1)) + 1));
        }
        open.removeAll(closing);
        closing.forEach(this::close);
    }

    private void close(LoggedStack stack) {
        Oom oom = stack.toOom();
        if (oom == null) {
            return;
        }
        note(oom, stack.lines());
        release(oom.at() - SAME_ERROR_MILLIS);
        HeldOom same = last(earlier -> earlier.isToldAgainBy(oom, stack.first));
        Oom whole = same == null ? oom : same.completedBy(oom);
        held.remove(same);
        if (stack.isFatal()) {
            die(whole, stack.first);
        } else {
            Stage stage = same != null && stack.source == Source.THREAD_DUMP ? same.stage() : Stage.LOGGED_BY_APP;
            hold(whole, stack.first, stage);
        }
    }

    /** A process dies once, and what it threw on its way there is part of that. */
    private void die(Oom oom, LogLine line) {
        if (!died) {
            held.removeIf(earlier -> earlier.oom().at() > line.at()
                    || Objects.equals(earlier.oom().message(), oom.message())
                    || isCascade(earlier, line));
            release(Long.MAX_VALUE);
            died = true;
            death = oom;
        } else if (death != null && HeldOom.hasFrames(oom)) {
            death = death.withStackTrace(requireNonNull(oom.stackTrace()));
        }
        if (death != null && HeldOom.hasFrames(death)) {
            sink.accept(death);
            death = null;
        }
    }

    private static boolean isCascade(HeldOom earlier, LogLine death) {
        return death.timed()
                && earlier.stage() != Stage.LOGGED_BY_APP
                && earlier.isOfThread(death)
                && death.at() - earlier.oom().at() <= CASCADE_MILLIS;
    }

    private Oom read(LogLine line, String message, boolean fatal) {
        String kept = message.substring(0, Math.min(message.length(), MAX_MESSAGE));
        Oom oom = clueFor(line).applyTo(OomMessages.parse(line.at(), kept, null, fatal, null));
        note(oom, 1);
        return oom;
    }

    private void note(Oom oom, int lines) {
        output.used(lines);
        if (oom.growthLimitBytes() != null) {
            growthLimit.accept(oom.growthLimitBytes());
        }
    }

    private @Nullable HeldOom lastOfThread(LogLine line, long withinMillis) {
        return last(
                earlier -> earlier.isOfThread(line) && line.at() - earlier.oom().at() <= withinMillis);
    }

    private @Nullable HeldOom last(Predicate<HeldOom> wanted) {
        return held.stream().filter(wanted).reduce((earlier, later) -> later).orElse(null);
    }

    /** What a dying process throws is part of its crash. */
    private void hold(Oom oom, LogLine line, Stage stage) {
        if (died) {
            return;
        }
        if (held.size() == MAX_HELD) {
            sink.accept(held.remove(0).oom());
        }
        held.add(new HeldOom(oom, line.writer().tid(), stage));
    }

    private void release(long before) {
        while (!held.isEmpty() && held.get(0).oom().at() < before) {
            sink.accept(held.remove(0).oom());
        }
    }
}
