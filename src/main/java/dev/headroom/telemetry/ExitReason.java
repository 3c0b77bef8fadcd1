package dev.headroom.telemetry;

import java.util.Locale;

/**
 * Why a process ended. Stored and shown in lower case. Where a session has several exits, the reason that comes first
 * here is the session's.
 */
public enum ExitReason {
    /** Android 17's limiter: the app itself held too much anonymous memory. */
    MEMORY_LIMITER,
    /** The device as a whole ran short. */
    LOW_MEMORY,
    /** A SIGKILL, on a device that reports its low-memory kills as nothing else. */
    SUSPECTED_KILL,
    /** The session had a fatal {@code OutOfMemoryError}, whatever Android made of it. */
    OOM,
    CRASH,
    NATIVE_CRASH,
    ANR,
    EXCESSIVE_RESOURCE_USAGE,
    INITIALIZATION_FAILURE,
    FREEZER,
    SIGNALED,
    DEPENDENCY_DIED,
    EXIT_SELF,
    USER_REQUESTED,
    USER_STOPPED,
    PERMISSION_CHANGE,
    PACKAGE_CHANGE,
    OTHER,
    UNKNOWN;

    public static ExitReason of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    /** From {@code ApplicationExitInfo.getReason()}. */
    static ExitReason ofCode(int code) {
        return switch (code) {
            case 0 -> UNKNOWN;
            case 1 -> EXIT_SELF;
            case 2 -> SIGNALED;
            case 3 -> LOW_MEMORY;
            case 4 -> CRASH;
            case 5 -> NATIVE_CRASH;
            case 6 -> ANR;
            case 7 -> INITIALIZATION_FAILURE;
            case 8 -> PERMISSION_CHANGE;
            case 9 -> EXCESSIVE_RESOURCE_USAGE;
            case 10 -> USER_REQUESTED;
            case 11 -> USER_STOPPED;
            case 12 -> DEPENDENCY_DIED;
            case 14 -> FREEZER;
            case 15, 16 -> PACKAGE_CHANGE;
            case 17 -> MEMORY_LIMITER;
            default -> OTHER;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
