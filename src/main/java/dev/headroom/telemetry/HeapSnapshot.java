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
        @Nullable ProcessState state,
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

    /** Null where its state is unknown. */
    public @Nullable Boolean foreground() {
        return state == null ? null : state == ProcessState.FOREGROUND;
    }

    public HeapSnapshot movedTo(long time) {
        return new HeapSnapshot(
                time,
                usedBytes,
                committedBytes,
                state,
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
