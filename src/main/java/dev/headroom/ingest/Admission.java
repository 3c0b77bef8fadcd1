package dev.headroom.ingest;

import dev.headroom.database.Retention;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.Session;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gathers one batch's events under the rules that hold at every device-facing door: clock correction and ranges. */
public final class Admission {
    public static final int MAX_EVENTS = 5000;
    public static final int MAX_TRACES = 500;

    private static final long TOLERATED_SKEW = TimeUnit.MINUTES.toMillis(5);
    private static final long MAX_AHEAD = TimeUnit.HOURS.toMillis(1);
    private static final int MAX_UTILIZATION = 16;

    private final Events events = Events.collector();
    private final Session session;
    private final Retention retention;
    private final long now;
    private final long shift;
    private int traces;

    /** {@code sentAt} is the device's clock at about {@code now}. */
    public Admission(Session session, @Nullable Long sentAt, long now, Retention retention) {
        this.retention = retention;
        this.now = now;
        shift = sentAt == null || Math.abs(now - sentAt) <= TOLERATED_SKEW ? 0 : now - sentAt;
        // It can't have started after it was heard from, and reports end at the present.
        this.session = session.movedTo(Math.max(0, Math.min(session.startedAt() + shift, now)));
    }

    public void add(HeapSnapshot snapshot) {
        Long limit = session.growthLimitBytes();
        if (limit != null && snapshot.usedBytes() > MAX_UTILIZATION * limit) {
            throw BadEvent.invalid(
                    "usedBytes is over " + MAX_UTILIZATION + " times the growth limit. Both are in bytes.");
        }
        long at = checked(snapshot.at());
        events.heapSnapshots().add(shift == 0 ? snapshot : snapshot.movedTo(at));
    }

    public void add(GcEvent gc) {
        long at = checked(gc.at());
        events.gcEvents().add(shift == 0 ? gc : gc.movedTo(at));
    }

    public void add(Oom oom) {
        events.ooms().add(oom.movedTo(clamped(oom.at())));
    }

    public void add(Exit exit) {
        events.exits().add(exit.movedTo(clamped(exit.at())));
    }

    public void add(LeakAnalysis analysis) {
        analysis.limitPassed().ifPresent(limit -> {
            throw BadEvent.invalid(limit);
        });
        if (traces + analysis.traces().size() > MAX_TRACES) {
            throw BadEvent.invalid(
                    "A batch holds at most " + MAX_TRACES + " leak traces. Send this report in another.");
        }
        traces += analysis.traces().size();
        events.leakAnalyses().add(analysis.movedTo(clamped(analysis.at())));
    }

    public Batch batch(String id) {
        return new Batch(id, session, events);
    }

    private long checked(long deviceTime) {
        long at = deviceTime + shift;
        if (at < now - retention.rawMillis()) {
            throw new BadEvent(
                    Rejection.Kind.TOO_OLD,
                    "at (" + Instant.ofEpochMilli(at) + ") is older than the " + retention.rawDays()
                            + " days that raw events are kept. Times are epoch milliseconds.");
        }
        if (at > now + MAX_AHEAD) {
            throw new BadEvent(
                    Rejection.Kind.IN_FUTURE,
                    "at (" + Instant.ofEpochMilli(at)
                            + ") is over an hour ahead. Send sentAt, so that a wrong clock can be corrected.");
        }
        return at;
    }

    /** Rare events are too valuable to lose to a wrong clock. */
    private long clamped(long deviceTime) {
        return Math.max(now - retention.rawMillis(), Math.min(deviceTime + shift, now));
    }
}
