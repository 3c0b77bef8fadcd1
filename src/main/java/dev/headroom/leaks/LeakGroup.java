package dev.headroom.leaks;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What holds of a group whatever the window. One that only logcat files have shown has no versions or times.
 *
 * @param statusAt when a person last set its status
 * @param regressedIn the first version that brought it back
 */
public record LeakGroup(
        String signature,
        String leakingClass,
        boolean library,
        String pattern,
        String reference,
        String advice,
        LeakStatus status,
        @Nullable Instant statusAt,
        @Nullable String regressedIn,
        @Nullable String firstVersion,
        @Nullable String lastVersion,
        @Nullable Instant firstSeenAt,
        @Nullable Instant lastSeenAt) {}
