package dev.headroom.reports;

import dev.headroom.telemetry.OomKind;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The OOMs of one kind on one screen and, where the stack is to blame, from one place in the code.
 *
 * @param stackSignature with {@code frames}, only where the stack is to blame
 * @param fatalSessions those that died of one
 * @param requestedBytes the median, within 1%, over the messages that give a size
 */
public record OomGroup(
        OomKind kind,
        @Nullable String screen,
        @Nullable String stackSignature,
        @Nullable List<String> frames,
        long reports,
        long sessions,
        long fatalSessions,
        @Nullable Long requestedBytes,
        Sample sample) {

    /** The newest report, preferring one with a stack trace, then a fatal one. Its names are restored. */
    public record Sample(
            String sessionId,
            Instant at,
            String appVersion,
            @Nullable String message,
            @Nullable String stackTrace) {}
}
