package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/**
 * One reading of a process's memory.
 *
 * @param anonBytes anonymous RSS plus swap
 */
public record HeapSnapshot(
        long at,
        long usedBytes,
        @Nullable Long committedBytes,
        @Nullable Boolean foreground,
        @Nullable String screen,
        @Nullable Long largeObjectBytes,
        @Nullable Long nativeBytes,
        @Nullable Long anonBytes,
        @Nullable Long virtualBytes,
        @Nullable Long threads,
        @Nullable Long fileDescriptors,
        @Nullable GcActivity gcActivity) {

    /** A reading of the Java heap alone. */
    public static HeapSnapshot of(long at, long usedBytes) {
        return new HeapSnapshot(at, usedBytes, null, null, null, null, null, null, null, null, null, null);
    }

    public HeapSnapshot movedTo(long time) {
        return new HeapSnapshot(
                time,
                usedBytes,
                committedBytes,
                foreground,
                screen,
                largeObjectBytes,
                nativeBytes,
                anonBytes,
                virtualBytes,
                threads,
                fileDescriptors,
                gcActivity);
    }
}
