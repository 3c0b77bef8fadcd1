package dev.headroom.leaks;

import dev.headroom.triage.FixEvidence;
import dev.headroom.triage.TriageStatus;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What holds of a group whatever the window. One that only logcat files have shown has no versions or times.
 *
 * @param reference the one to cut
 * @param statusAt when a person last set its status
 * @param fixedIn the first version with the fix, if whoever resolved it named one
 * @param regressedIn the oldest version that should have the fix, and reported it
 * @param fix for a group that is resolved or regressed
 */
public record LeakGroup(
        String signature,
        String leakingClass,
        boolean library,
        String pattern,
        String reference,
        String advice,
        TriageStatus status,
        @Nullable Instant statusAt,
        @Nullable String fixedIn,
        @Nullable String regressedIn,
        @Nullable FixEvidence fix,
        @Nullable String note,
        @Nullable String ticket,
        @Nullable String firstVersion,
        @Nullable String lastVersion,
        @Nullable Instant firstSeenAt,
        @Nullable Instant lastSeenAt) {
    private static final Duration NEW_FOR = Duration.ofDays(7);

    /** Whether it is open, and was first seen in the week before this time or later. */
    public boolean isNewAt(Instant time) {
        return status == TriageStatus.OPEN && firstSeenAt != null && !firstSeenAt.isBefore(time.minus(NEW_FOR));
    }
}
