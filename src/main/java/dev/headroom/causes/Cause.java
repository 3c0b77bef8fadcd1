package dev.headroom.causes;

import dev.headroom.heap.Retainer;
import dev.headroom.heap.RootPath;
import dev.headroom.triage.FixEvidence;
import dev.headroom.triage.TriageStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field that has filled heaps, and what holds of it whatever the window. Its names and its path are those of its
 * newest death.
 *
 * @param signature the same in every build and format
 * @param className with {@code count} and {@code contents}, what piles up
 * @param heldBy the field that is nearest to that, and the first of {@code holders}
 * @param reference the app's to cut. Missing where only libraries and the platform are on the path
 * @param leakSignature its leak group, if it is one
 * @param regressedIn the oldest version that should have the fix, and died of it
 * @param fix for one that is resolved or regressed. Its analyses are the deaths that left a graph
 */
public record Cause(
        String signature,
        String className,
        int count,
        Retainer.@Nullable Contents contents,
        String heldBy,
        List<String> holders,
        RootPath path,
        @Nullable String reference,
        String advice,
        @Nullable String leakSignature,
        TriageStatus status,
        @Nullable Instant statusAt,
        @Nullable String fixedIn,
        @Nullable String regressedIn,
        @Nullable FixEvidence fix,
        @Nullable String note,
        @Nullable String ticket,
        String firstVersion,
        String lastVersion,
        Instant firstSeenAt,
        Instant lastSeenAt) {

    /** What to call it in a sentence. */
    public String name() {
        return reference == null ? heldBy : reference;
    }
}
