package dev.headroom.store;

import dev.headroom.telemetry.Ending;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.ExitReason;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.telemetry.Session;
import org.jspecify.annotations.Nullable;

/**
 * What a session's events add up to. The order in which they arrive makes no difference.
 *
 * @param oomKind with {@code oomAt}, its first fatal OOM
 * @param foreground it had a snapshot in the foreground
 * @param exit as Android tells it, which is a plain crash for an OOM
 * @param hasReports it has an OOM or a leak analysis
 */
public record Outcome(
        @Nullable Long peakBytes,
        @Nullable Long anonPeakBytes,
        @Nullable Long oomAt,
        @Nullable OomKind oomKind,
        boolean foreground,
        boolean memoryKill,
        @Nullable Ending exit,
        boolean hasReports) {

    static final Outcome NOTHING = new Outcome(null, null, null, null, false, false, null, false);

    /** No OOM, but the system ended it for memory. */
    public boolean killed() {
        return memoryKill && oomKind == null;
    }

    /** Null where no exit has been reported. */
    public @Nullable Ending ending() {
        return exit != null && oomKind != null ? new Ending(ExitReason.OOM, exit.state()) : exit;
    }

    Outcome plus(Events events, Session session) {
        long peak = peakBytes == null ? -1 : peakBytes;
        long anonPeak = anonPeakBytes == null ? -1 : anonPeakBytes;
        boolean seen = foreground;
        for (HeapSnapshot snapshot : events.heapSnapshots()) {
            peak = Math.max(peak, snapshot.usedBytes());
            anonPeak = snapshot.anonBytes() == null ? anonPeak : Math.max(anonPeak, snapshot.anonBytes());
            seen |= snapshot.state() == ProcessState.FOREGROUND;
        }
        if (session.origin() == Origin.LOGCAT) {
            // A log has no snapshots.
            for (GcEvent gc : events.gcEvents()) {
                peak = gc.usedAfterBytes() == null ? peak : Math.max(peak, gc.usedAfterBytes());
            }
        }
        long firstAt = oomAt == null ? Long.MAX_VALUE : oomAt;
        OomKind kind = oomKind;
        for (Oom oom : events.ooms()) {
            if (oom.fatal()
                    && (kind == null
                            || oom.at() < firstAt
                            || (oom.at() == firstAt && oom.kind().compareTo(kind) < 0))) {
                firstAt = oom.at();
                kind = oom.kind();
            }
        }
        Ending gravest = exit;
        for (Exit reported : events.exits()) {
            Ending ending = reported.endingOn(session.device());
            if (gravest == null || Ending.GRAVEST_FIRST.compare(ending, gravest) < 0) {
                gravest = ending;
            }
        }
        return new Outcome(
                peak < 0 ? null : peak,
                anonPeak < 0 ? null : anonPeak,
                kind == null ? null : firstAt,
                kind,
                seen,
                memoryKill || (gravest != null && gravest.memoryKill()),
                gravest,
                hasReports || !events.ooms().isEmpty() || !events.leakAnalyses().isEmpty());
    }
}
