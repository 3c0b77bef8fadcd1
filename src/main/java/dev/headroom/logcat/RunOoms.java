package dev.headroom.logcat;

import dev.headroom.art.OomMessages;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Makes one OOM of all the lines about it. The runtime logs an error as it throws it, the app may log it again, and a
 * crash logs it once more, so each is held until a crash could no longer follow.
 */
final class RunOoms {
    private static final long SAME_ERROR_MILLIS = 5_000;

    /** While it dies of one error, a thread throws more with other messages. */
    private static final long CASCADE_MILLIS = 1_000;

    private static final int MAX_HELD = 16;
    private static final int MAX_OPEN_STACKS = 8;
    private static final int MAX_MESSAGE = 2 * 1024;

    private static final String THROWING = "Throwing OutOfMemoryError";
    private static final Pattern DALVIK = Pattern.compile("Out of memory on a \\d++-byte allocation");

    private record Held(Oom oom, LogLine line) {}

    private final LogOutput output;
    private final Consumer<Oom> sink;
    private final LongConsumer growthLimit;
    private final List<LoggedStack> open = new ArrayList<>();
    private final List<Held> held = new ArrayList<>();
    private boolean died;

    RunOoms(LogOutput output, Consumer<Oom> sink, LongConsumer growthLimit) {
        this.output = output;
        this.sink = sink;
        this.growthLimit = growthLimit;
    }

    static boolean startsCrash(String message) {
        return message.contains("FATAL EXCEPTION");
    }

    static boolean isAboutError(String message) {
        return startsCrash(message) || message.contains(THROWING) || message.contains("Out of memory on a ");
    }

    /** Returns whether the line is about an error. */
    boolean accept(LogLine line) {
        String message = line.message();
        boolean namesOom = message.contains("OutOfMemoryError");
        boolean throwing = namesOom && message.contains(THROWING);
        if (throwing
                || (message.contains("Out of memory on a ")
                        && DALVIK.matcher(message).find())) {
            closeIf(stack -> stack.isStale(line)
                    || (!stack.fatal
                            && stack.first.writer().tid() == line.writer().tid()));
            thrown(line, throwing);
            return true;
        }
        for (LoggedStack stack : open) {
            if (stack.first.writer().tid() == line.writer().tid()
                    && stack.first.writer().tag().equals(line.writer().tag())) {
                if (stack.add(line)) {
                    return true;
                }
                closeIf(stack::equals);
                break;
            }
        }
        boolean crash = startsCrash(message);
        if (!crash && !(namesOom && OomMessages.mentionsOom(message))) {
            return false;
        }
        closeIf(stack -> stack.isStale(line) || open.size() == MAX_OPEN_STACKS);
        open.add(new LoggedStack(line, crash || line.writer().tag().equals("AndroidRuntime")));
        return true;
    }

    boolean holdsAny() {
        return !open.isEmpty() || !held.isEmpty();
    }

    void settle() {
        closeIf(stack -> true);
        release(Long.MAX_VALUE);
    }

    // Throwing OutOfMemoryError "Failed to allocate …" (VmSize 3384381 kB)
    private void thrown(LogLine line, boolean art) {
        String text = line.message();
        String message;
        if (art) {
            int start = text.indexOf('"', text.indexOf(THROWING)) + 1;
            int end = text.lastIndexOf('"');
            message = start == 0 ? "" : text.substring(start, end >= start ? end : text.length());
        } else {
            message = text.substring(text.indexOf("Out of memory on a "));
        }
        Oom oom = OomMessages.parse(
                line.at(), message.substring(0, Math.min(message.length(), MAX_MESSAGE)), null, false, null);
        note(oom, 1);
        // The recursive case is a failure to build the error that was just logged.
        if (!text.contains("recursive case)") || held.isEmpty()) {
            hold(oom, line);
        }
    }

    /** In the order they began, so that an error that was logged and then thrown on meets its crash. */
    private void closeIf(Predicate<LoggedStack> done) {
        List<LoggedStack> closing = open.stream().filter(done).toList();
        if (closing.stream().anyMatch(stack -> stack.fatal)) {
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
        Held same = null;
        for (Held earlier : held) {
            if (isSame(earlier.oom(), oom)) {
                same = earlier;
            }
        }
        Oom whole = same == null ? oom : merged(same.oom(), oom);
        if (!stack.fatal) {
            held.remove(same);
            hold(whole, stack.first);
        } else if (!died) {
            held.removeIf(earlier ->
                    earlier.oom().at() > oom.at() || isSame(earlier.oom(), whole) || isCascade(earlier, stack.first));
            release(Long.MAX_VALUE);
            died = true;
            sink.accept(whole);
        }
    }

    /** Dalvik's errors have no message of their own, or one without the size. */
    private static boolean isSame(Oom earlier, Oom later) {
        return Objects.equals(earlier.message(), later.message())
                || (isDalvikSize(earlier) && later.requestedBytes() == null && later.kind() != OomKind.THREAD);
    }

    private static boolean isDalvikSize(Oom oom) {
        return oom.message() != null && DALVIK.matcher(oom.message()).lookingAt();
    }

    private static boolean isCascade(Held earlier, LogLine crash) {
        return crash.timed()
                && earlier.oom().stackTrace() == null
                && earlier.line().writer().tid() == crash.writer().tid()
                && crash.at() - earlier.oom().at() <= CASCADE_MILLIS;
    }

    private static Oom merged(Oom earlier, Oom later) {
        return new Oom(
                later.at(),
                earlier.kind(),
                earlier.requestedBytes(),
                earlier.growthLimitBytes(),
                earlier.message(),
                later.stackTrace(),
                later.fatal(),
                null);
    }

    private void note(Oom oom, int lines) {
        output.used(lines);
        if (oom.growthLimitBytes() != null) {
            growthLimit.accept(oom.growthLimitBytes());
        }
    }

    /** What a dying process throws is part of its crash. */
    private void hold(Oom oom, LogLine line) {
        if (died) {
            return;
        }
        if (held.size() == MAX_HELD) {
            sink.accept(held.remove(0).oom());
        }
        held.add(new Held(oom, new LogLine(line.at(), line.timed(), line.writer(), "")));
    }

    private void release(long before) {
        while (!held.isEmpty() && held.get(0).oom().at() < before) {
            sink.accept(held.remove(0).oom());
        }
    }
}
