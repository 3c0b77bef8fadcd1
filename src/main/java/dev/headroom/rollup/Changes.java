package dev.headroom.rollup;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.headroom.store.Outcome;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What some batches add to, and take from, the hourly figures of each cohort. */
public final class Changes {
    static final long HOUR = TimeUnit.HOURS.toMillis(1);

    private static final List<Measure> MEASURES = List.of(Measure.values());
    private static final int FIRST_API_WITH_EXITS = 30;

    /** Its key, and those of the six rollup rows that it goes to. */
    private static final int CELL_BYTES = 1500;

    /** One cohort in the hour that starts at {@code at}. */
    record Cell(int app, long at, String cohort) {}

    final Map<Cell, Summary> cells = new HashMap<>();

    /** Counts a session at its start. A sign of -1 takes back what it counted in an earlier state. */
    public void session(StoredSession stored, int sign) {
        if (!stored.counted()) {
            return;
        }
        Session session = stored.session();
        Outcome outcome = stored.outcome();
        String cohort = Cohort.of(stored);
        Tally counts = cell(stored, session.startedAt(), cohort).of(Measure.SESSIONS);
        counts.add(Measure.ALL, sign);
        if (outcome.oomKind() != null) {
            counts.add(outcome.oomKind().toString(), sign);
        }
        if (outcome.killed()) {
            counts.add(Measure.KILLED, sign);
        }
        int apiLevel = requireNonNullElse(session.device().apiLevel(), 0);
        if (outcome.memoryKill() || (session.origin() == Origin.SDK && apiLevel >= FIRST_API_WITH_EXITS)) {
            counts.add(Measure.KILL_REPORTING, sign);
        }
        if (outcome.peakBytes() != null && session.growthLimitBytes() != null) {
            cell(stored, session.startedAt(), Cohort.withoutModel(cohort))
                    .of(Measure.PEAK)
                    .add(Buckets.ofUtilization(outcome.peakBytes(), session.growthLimitBytes()), sign);
        }
    }

    /** Counts snapshots and GC events at their own times, in their session's cohort. */
    public void events(StoredSession stored, Events events, int sign) {
        if (!stored.session().origin().inFleet()) {
            return;
        }
        var hours = new Hours(stored);
        Long limit = stored.session().growthLimitBytes();
        for (HeapSnapshot snapshot : events.heapSnapshots()) {
            Summary summary = hours.at(snapshot.at());
            if (limit != null) {
                summary.of(Measure.UTILIZATION).add(Buckets.ofUtilization(snapshot.usedBytes(), limit), sign);
            }
            if (snapshot.screen() != null) {
                summary.of(Measure.SCREENS).add(snapshot.screen(), sign);
            }
            if (snapshot.nativeBytes() != null) {
                summary.of(Measure.NATIVE).add(Buckets.ofAmount(snapshot.nativeBytes()), sign);
            }
            if (snapshot.anonBytes() != null) {
                summary.of(Measure.ANON).add(Buckets.ofAmount(snapshot.anonBytes()), sign);
            }
            if (snapshot.gcActivity() != null) {
                ActivityCounter.record(snapshot.gcActivity(), summary.of(Measure.GC_ACTIVITY), sign);
            }
        }
        for (GcEvent gc : events.gcEvents()) {
            Tally tally = hours.at(gc.at()).of(Measure.of(gc.source()));
            tally.add(Buckets.ofAmount(gc.stallMicros()), sign);
            tally.add(gc.cause(), sign);
        }
    }

    /** Roughly how much memory it takes to apply them. */
    long bytes() {
        long bytes = 0;
        for (Summary summary : cells.values()) {
            bytes += CELL_BYTES + summary.bytes();
        }
        return bytes;
    }

    /** Each cell's key, a bit for each measure that follows, and those tallies. */
    void writeTo(CodedOutputStream out) throws IOException {
        for (Map.Entry<Cell, Summary> entry : cells.entrySet()) {
            Map<Measure, Tally> tallies = entry.getValue().tallies;
            out.writeUInt32NoTag(entry.getKey().app());
            out.writeUInt64NoTag(entry.getKey().at());
            out.writeStringNoTag(entry.getKey().cohort());
            int present = 0;
            for (int i = 0; i < MEASURES.size(); i++) {
                present |= tallies.containsKey(MEASURES.get(i)) ? 1 << i : 0;
            }
            out.writeUInt32NoTag(present);
            for (Tally tally : tallies.values()) {
                tally.writeTo(out);
            }
        }
    }

    /** Adds what {@link #writeTo} wrote. */
    void addFrom(byte[] encoded) {
        CodedInputStream in = CodedInputStream.newInstance(encoded);
        try {
            while (!in.isAtEnd()) {
                Summary summary = cell(new Cell(in.readUInt32(), in.readUInt64(), in.readString()));
                for (int present = in.readUInt32(); present != 0; present &= present - 1) {
                    summary.of(MEASURES.get(Integer.numberOfTrailingZeros(present)))
                            .addFrom(in);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Summary cell(StoredSession session, long time, String cohort) {
        return cell(new Cell(session.appNumber(), time - time % HOUR, cohort));
    }

    private Summary cell(Cell cell) {
        return cells.computeIfAbsent(cell, added -> new Summary());
    }

    /** A session's cells. Its events nearly always fall in the same hour as the one before. */
    private final class Hours {
        private final StoredSession session;
        private final String cohort;
        private long hour;
        private @Nullable Summary last;

        Hours(StoredSession session) {
            this.session = session;
            cohort = Cohort.withoutModel(Cohort.of(session));
        }

        Summary at(long time) {
            if (last == null || time / HOUR != hour) {
                hour = time / HOUR;
                last = cell(session, time, cohort);
            }
            return last;
        }
    }
}
