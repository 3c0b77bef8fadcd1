package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/**
 * One {@code OutOfMemoryError}.
 *
 * @param growthLimitBytes the limit that the message names, as those of Android 8 and later do
 */
public record Oom(
        long at,
        OomKind kind,
        @Nullable Long requestedBytes,
        @Nullable Long growthLimitBytes,
        @Nullable String message,
        @Nullable String stackTrace,
        boolean fatal,
        @Nullable String screen) {

    public Oom withStackTrace(String stack) {
        return new Oom(at, kind, requestedBytes, growthLimitBytes, message, stack, fatal, screen);
    }

    public Oom withKind(OomKind other) {
        return new Oom(at, other, requestedBytes, growthLimitBytes, message, stackTrace, fatal, screen);
    }

    public Oom asFatal() {
        return new Oom(at, kind, requestedBytes, growthLimitBytes, message, stackTrace, true, screen);
    }

    public Oom movedTo(long time) {
        return new Oom(time, kind, requestedBytes, growthLimitBytes, message, stackTrace, fatal, screen);
    }
}
