package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/** Android's {@code ApplicationExitInfo} for a session that ended. */
public record Exit(
        long at,
        @Nullable Integer reason,
        @Nullable Integer status,
        @Nullable Integer importance,
        @Nullable String description) {
    private static final int SIGKILL = 9;

    /** What this exit means on a device. */
    public Ending endingOn(Device device) {
        return new Ending(reasonOn(device), importance == null ? null : ProcessState.ofImportance(importance));
    }

    private ExitReason reasonOn(Device device) {
        ExitReason given = reason == null ? ExitReason.UNKNOWN : ExitReason.ofCode(reason);
        // The limiter had no reason of its own at first.
        if (given == ExitReason.OTHER && description != null && description.contains("MemoryLimiter:AnonSwap")) {
            return ExitReason.MEMORY_LIMITER;
        }
        boolean sigkill = given == ExitReason.SIGNALED && status != null && status == SIGKILL;
        return sigkill && device.hidesLowMemoryKills() ? ExitReason.SUSPECTED_KILL : given;
    }

    public Exit withDescription(@Nullable String text) {
        return new Exit(at, reason, status, importance, text);
    }

    public Exit movedTo(long time) {
        return new Exit(time, reason, status, importance, description);
    }
}
