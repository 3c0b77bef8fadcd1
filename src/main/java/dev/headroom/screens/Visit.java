package dev.headroom.screens;

import org.jspecify.annotations.Nullable;

/**
 * One stay on a screen, as the readings show it.
 *
 * @param screen null where the readings name none
 * @param seenOnce it has a single reading
 * @param afterPause the process was cached or frozen since the level of the visit before
 * @param minutes how long the session had run when the levels were read
 * @param levelReadings how many readings the levels are the lowest of. With none, the levels are null
 * @param heapLevel the lowest reading of the visit's later half: what it had settled at, and as little garbage as was
 *     seen
 */
record Visit(
        @Nullable String screen,
        boolean seenOnce,
        boolean afterPause,
        double minutes,
        int levelReadings,
        @Nullable Long heapLevel,
        @Nullable Long anonLevel,
        long peakBytes) {}
