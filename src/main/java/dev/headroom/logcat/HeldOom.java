package dev.headroom.logcat;

import static dev.headroom.logcat.LogLine.UNKNOWN;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * An error that later lines may tell more of, and the rules for which lines do.
 *
 * @param tid the thread that logged it
 */
record HeldOom(Oom oom, int tid, Stage stage) {
    static final Pattern DALVIK = Pattern.compile("Out of memory on a \\d++-byte allocation");

    /** ART tries to give an array of this size a mapping of its own. */
    private static final long LARGE_OBJECT_BYTES = 12 << 10;

    private static final long OBJECT_ALIGNMENT = 8;

    enum Stage {
        THROWN,
        RETRIED,
        LOGGED_BY_APP
    }

    /** Where a format has no threads, any line may be of this one. */
    boolean isOfThread(LogLine line) {
        return tid == line.writer().tid() || tid == UNKNOWN || line.writer().tid() == UNKNOWN;
    }

    /**
     * Where a large array finds no room, ART throws, takes the error back, and tries among the ordinary objects, for
     * which it may round the size up. The app sees only the second error.
     */
    boolean isRetriedBy(Oom later, LogLine line) {
        Long first = oom.requestedBytes();
        Long second = later.requestedBytes();
        return stage == Stage.THROWN
                && isOfThread(line)
                && !isDalviks()
                && first != null
                && second != null
                && first >= LARGE_OBJECT_BYTES
                && (second.equals(first)
                        || (second % OBJECT_ALIGNMENT == 0 && second > first && second - first < OBJECT_ALIGNMENT));
    }

    /** Dalvik's errors have no message, or one without the size. Nor has the spare error that ART keeps in stock. */
    boolean isToldAgainBy(Oom later, LogLine line) {
        String message = requireNonNullElse(later.message(), "");
        boolean saysNothing = message.isEmpty() || message.contains("thrown while trying to");
        return Objects.equals(oom.message(), later.message())
                || (isDalviks() && later.requestedBytes() == null && later.kind() != OomKind.THREAD)
                || (saysNothing && isOfThread(line) && stage != Stage.LOGGED_BY_APP && later.kind() != OomKind.THREAD);
    }

    /** The runtime's line has the figures. The stack is the later one's, unless that has no frames. */
    Oom completedBy(Oom later) {
        return new Oom(
                later.at(),
                oom.kind() == OomKind.UNKNOWN ? later.kind() : oom.kind(),
                oom.requestedBytes(),
                oom.growthLimitBytes(),
                oom.message(),
                hasFrames(oom) && !hasFrames(later) ? oom.stackTrace() : later.stackTrace(),
                later.fatal(),
                null);
    }

    static boolean hasFrames(Oom oom) {
        return oom.stackTrace() != null && oom.stackTrace().contains("\n\tat ");
    }

    private boolean isDalviks() {
        return oom.message() != null && DALVIK.matcher(oom.message()).lookingAt();
    }
}
