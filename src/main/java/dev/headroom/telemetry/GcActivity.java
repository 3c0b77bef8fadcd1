package dev.headroom.telemetry;

import org.jspecify.annotations.Nullable;

/** The runtime's GC counters since the snapshot before. Unlike logged collections, they miss nothing. */
public record GcActivity(
        long elapsedMillis,
        @Nullable Long count,
        @Nullable Long timeMillis,
        @Nullable Long blockingCount,
        @Nullable Long blockingTimeMillis,
        @Nullable Long allocatedBytes) {}
