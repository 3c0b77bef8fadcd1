package dev.headroom.store;

import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import org.jspecify.annotations.Nullable;

/**
 * What a session's events add up to. The order in which they arrive makes no difference.
 *
 * @param oomKind with {@code oomAt}, its first fatal OOM
 * @param hasReports it has an OOM or a leak analysis
 */
public record Outcome(
        @Nullable Long peakBytes,
        @Nullable Long oomAt,
        @Nullable OomKind oomKind,
        boolean foreground,
        boolean memoryKill,
        boolean hasReports) {
    static final Outcome NOTHING = new Outcome(null, null, null, false, false, false);

    /** No OOM, but the system ended it for memory. */
    public boolean killed() {
        return memoryKill && oomKind == null;
    }

    Outcome plus(Events events) {
        long peak = peakBytes == null ? -1 : peakBytes;
        boolean seen = foreground;
        for (HeapSnapshot snapshot : events.heapSnapshots()) {
            peak = Math.max(peak, snapshot.usedBytes());
            seen |= Boolean.TRUE.equals(snapshot.foreground());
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
        boolean kill = memoryKill;
        for (Exit exit : events.exits()) {
            kill |= exit.memoryKill();
        }
        boolean reports =
                hasReports || !events.ooms().isEmpty() || !events.leakAnalyses().isEmpty();
        return new Outcome(peak < 0 ? null : peak, kind == null ? null : firstAt, kind, seen, kill, reports);
    }
}
