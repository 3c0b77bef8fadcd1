package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/** Android's {@code ApplicationExitInfo} for a session that ended. */
public record Exit(
        long at,
        @Nullable Integer reason,
        @Nullable Integer status,
        @Nullable Integer importance,
        @Nullable String description) {
    private static final int REASON_LOW_MEMORY = 3;
    private static final int REASON_OTHER = 13;
    private static final int REASON_MEMORY_LIMITER = 17;
    private static final int IMPORTANCE_PERCEPTIBLE = 230;

    /** Whether the system ended the process for memory. Reclaiming a cached process is normal, and does not count. */
    public boolean memoryKill() {
        if (reason == null) {
            return false;
        }
        return switch (reason) {
            case REASON_LOW_MEMORY -> importance != null && importance <= IMPORTANCE_PERCEPTIBLE;
            case REASON_OTHER -> description != null && description.contains("MemoryLimiter:AnonSwap");
            case REASON_MEMORY_LIMITER -> true;
            default -> false;
        };
    }

    public Exit movedTo(long time) {
        return new Exit(time, reason, status, importance, description);
    }
}
