package dev.headroom.telemetry;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One collection.
 *
 * @param pauseMicros the sum of its pauses
 * @param heapSizeBytes the heap's size after it, which is not the growth limit
 * @param freedLargeObjectBytes the part of {@code freedBytes} that was in ART's large-object space
 * @param externalBytes Dalvik's memory outside the heap, mostly pixels, in use after it
 * @param externalLimitBytes the soft limit on {@code externalBytes}
 */
public record GcEvent(
        long at,
        Source source,
        String cause,
        long pauseMicros,
        @Nullable Long totalMicros,
        @Nullable Long freedBytes,
        @Nullable Long usedAfterBytes,
        @Nullable Long heapSizeBytes,
        @Nullable Long freedLargeObjectBytes,
        @Nullable Long externalBytes,
        @Nullable Long externalLimitBytes) {

    /** A stall over this, one frame, is long. */
    public static final long FRAME_MICROS = 16_000;

    private static final Set<String> ALLOCATION_WAITS = Set.of(
            "Alloc", "NativeAllocBlocking", "GC_FOR_ALLOC", "GC_FOR_MALLOC", "GC_EXTERNAL_ALLOC", "GC_BEFORE_OOM");

    /** Kept apart in every figure, because ART logs only its slow collections. */
    public enum Source {
        EVENT,
        LOG;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What the collection cost the app: all of it where an allocation had to wait, else its pauses. */
    public long stallMicros() {
        return totalMicros != null && ALLOCATION_WAITS.contains(cause) ? totalMicros : pauseMicros;
    }

    public GcEvent movedTo(long time) {
        return new GcEvent(
                time,
                source,
                cause,
                pauseMicros,
                totalMicros,
                freedBytes,
                usedAfterBytes,
                heapSizeBytes,
                freedLargeObjectBytes,
                externalBytes,
                externalLimitBytes);
    }
}
