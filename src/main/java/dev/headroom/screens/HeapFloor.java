package dev.headroom.screens;

import org.jspecify.annotations.Nullable;

/**
 * How the heap's floor moves in a sample of one device class. The last three are null where it rises in no session.
 *
 * @param sampledSessions those that were long enough to tell
 * @param slopeBytesPerMinute with {@code minutesToLimit}, of the rising session with the median slope
 * @param clearestSessionId the rising session that gained most
 */
public record HeapFloor(
        int sampledSessions,
        int risingSessions,
        int fallingSessions,
        @Nullable Double slopeBytesPerMinute,
        @Nullable Double minutesToLimit,
        @Nullable String clearestSessionId) {}
