package dev.headroom.logcat;

import org.jspecify.annotations.Nullable;

/**
 * One run of one process in a log.
 *
 * @param number as given with its events
 * @param firstAt the time of its start if the log has that, else of its first event
 * @param dated false if the log has no dates, so that its times give only order and, at best, distance
 * @param growthLimitBytes from its last {@code Clamp target} line or OOM message that names the limit
 */
public record LogProcess(
        int number,
        @Nullable Integer pid,
        @Nullable String name,
        long firstAt,
        long lastAt,
        boolean dated,
        @Nullable Long growthLimitBytes) {}
