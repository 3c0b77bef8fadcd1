package dev.headroom.ooms;

import dev.headroom.telemetry.OomKind;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The OOMs of one kind from one place: in the code where the stack is to blame, and otherwise on one screen.
 *
 * @param screen for a place in the code, only if all its reports name the same one
 * @param stackSignature with {@code frames} and {@code screens}, only for a place in the code
 * @param fatalSessions those that died of one
 * @param fatalInstalls the installs behind them, where a session without an install id is one by itself
 * @param reportsWithTextDropped those that came when the app's daily budget for text was spent
 * @param requestedBytes the median, within 1%, over the messages that give a size
 */
public record OomGroup(
        OomKind kind,
        @Nullable String screen,
        @Nullable String stackSignature,
        @Nullable List<String> frames,
        @Nullable List<OnScreen> screens,
        long reports,
        long sessions,
        long fatalSessions,
        long fatalInstalls,
        long reportsWithTextDropped,
        @Nullable Long requestedBytes,
        Sample sample) {
    /** A group's part on one screen, or on none that was named. */
    public record OnScreen(@Nullable String screen, long reports, long sessions, long fatalSessions) {}

    /**
     * The newest report, preferring one with a stack trace, then a fatal one. Its names are restored.
     *
     * @param stackLeftOut true if the answer had no room left for its stack, which its session shows
     */
    public record Sample(
            String sessionId,
            Instant at,
            String appVersion,
            @Nullable String message,
            @Nullable String stackTrace,
            @Nullable Boolean stackLeftOut) {}
}
