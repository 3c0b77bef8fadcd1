package dev.headroom.rollup;

import com.google.protobuf.CodedInputStream;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.telemetry.RunningTime;
import dev.headroom.telemetry.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What some batches add to, and take from, the hourly figures of each cohort. */
public final class Changes {
    /**
     * Of the encoding. A replica leaves changes of a later format to the replicas that wrote them. Format 2 only added
     * to the ends of cohorts and of the measures, so its reader reads format 1 too.
     */
    static final int FORMAT = 2;

    static final long HOUR = TimeUnit.HOURS.toMillis(1);

    /** A cell's key, and those of the rollup rows that it goes to, take about this much for each byte of its cohort. */
    private static final int BYTES_PER_COHORT_BYTE = 25;

    /** One cohort in the hour that starts at {@code at}. */
    record Cell(int app, long at, String cohort) {}

    final Map<Cell, Summary> cells = new HashMap<>();

    /** Counts a session at its start, and takes back what it counted {@code before}. */
    public void session(@Nullable StoredSession before, StoredSession now) {
        if (!now.counted() || (before != null && before.countsLike(now))) {
            return;
        }
        if (before != null) {
            count(before, -1);
        }
        Summary summary = count(now, 1);
        // Its class, version and environment never change, so its install is added once, and stays.
        if (before == null || before.format() != now.format()) {
            InstallCounts.add(summary, now.session().device());
        }
    }

    /** Counts one batch's snapshots and GC events, each at its own time and in its own state. */
    public void events(StoredSession stored, Events events) {
        if (stored.session().origin().inFleet()) {
            snapshots(stored, events.heapSnapshots());
            collections(stored, events);
        }
    }

    private Summary count(StoredSession stored, int sign) {
        Session session = stored.session();
        Summary summary = cell(stored, session.startedAt(), Cohort.ofSession(stored));
        SessionCounts.add(
                summary, sign, session.origin(), session.device(), session.growthLimitBytes(), stored.countedOutcome());
        return summary;
    }

    private void snapshots(StoredSession stored, List<HeapSnapshot> snapshots) {
        var run = new Run<ProcessState>(stored, state -> Cohort.ofSnapshots(stored.session(), state));
        Long limit = stored.session().growthLimitBytes();
        long longestRunning = RunningTime.longestMillis(snapshots);
        for (HeapSnapshot snapshot : snapshots) {
            Summary summary = run.cellAt(snapshot.at(), snapshot.state());
            if (limit != null) {
                summary.of(Measure.UTILIZATION).add(Buckets.ofUtilization(snapshot.usedBytes(), limit), 1);
            }
            if (snapshot.screen() != null) {
                summary.of(Measure.SCREENS).add(snapshot.screen(), 1);
            }
            if (snapshot.nativeBytes() != null) {
                summary.of(Measure.NATIVE).add(Buckets.ofAmount(snapshot.nativeBytes()), 1);
            }
            if (snapshot.anonBytes() != null) {
                summary.of(Measure.ANON).add(Buckets.ofAmount(snapshot.anonBytes()), 1);
            }
            GcActivity activity = snapshot.gcActivity();
            if (activity != null && activity.elapsedMillis() <= longestRunning) {
                ActivityCounter.record(activity, summary.of(Measure.GC_ACTIVITY));
            }
        }
    }

    /** A collection has no state of its own. It was in the foreground if its batch's snapshot before it was. */
    private void collections(StoredSession stored, Events events) {
        if (events.gcEvents().isEmpty()) {
            return;
        }
        // Only the changes of state are kept, of which a batch has few.
        NavigableMap<Long, HeapSnapshot> changes = new TreeMap<>();
        List<HeapSnapshot> inOrder = new ArrayList<>(events.heapSnapshots());
        inOrder.sort(Comparator.comparingLong(HeapSnapshot::at));
        for (int i = 0; i < inOrder.size(); i++) {
            if (i == 0 || inOrder.get(i).state() != inOrder.get(i - 1).state()) {
                changes.put(inOrder.get(i).at(), inOrder.get(i));
            }
        }
        var run = new Run<Boolean>(stored, foreground -> Cohort.ofCollections(stored.session(), foreground));
        for (GcEvent gc : events.gcEvents()) {
            Map.Entry<Long, HeapSnapshot> before = changes.floorEntry(gc.at());
            Map.Entry<Long, HeapSnapshot> nearest = before == null ? changes.firstEntry() : before;
            Boolean foreground = nearest == null ? null : nearest.getValue().foreground();
            Tally tally = run.cellAt(gc.at(), foreground).of(Measure.of(gc.source()));
            tally.add(Buckets.ofAmount(gc.stallMicros()), 1);
            tally.add(gc.cause(), 1);
        }
    }

    /** Drops what has cancelled out, and the hours before {@code oldest}, which have expired. Counts the latter. */
    int prune(Instant oldest) {
        cells.values().forEach(summary -> summary.tallies.values().removeIf(Tally::isEmpty));
        cells.values().removeIf(summary -> summary.tallies.isEmpty());
        int before = cells.size();
        cells.keySet().removeIf(cell -> cell.at() < oldest.toEpochMilli());
        return before - cells.size();
    }

    /** The changes of each app. */
    Map<Integer, Changes> byApp() {
        Map<Integer, Changes> byApp = new HashMap<>();
        cells.forEach((cell, summary) ->
                byApp.computeIfAbsent(cell.app(), added -> new Changes()).cells.put(cell, summary));
        return byApp;
    }

    /** Roughly how much memory it takes to apply them. */
    long bytes() {
        long bytes = 0;
        for (Map.Entry<Cell, Summary> entry : cells.entrySet()) {
            bytes += BYTES_PER_COHORT_BYTE * (long) entry.getKey().cohort().length()
                    + entry.getValue().bytes();
        }
        return bytes;
    }

    /** Each cell's key, a bit for each measure that follows, and those tallies. */
    byte[] encode() {
        return Encoding.bytes(out -> {
            for (Map.Entry<Cell, Summary> entry : cells.entrySet()) {
                Map<Measure, Tally> tallies = entry.getValue().tallies;
                out.writeUInt32NoTag(entry.getKey().app());
                out.writeUInt64NoTag(entry.getKey().at());
                out.writeStringNoTag(entry.getKey().cohort());
                int present = 0;
                for (Measure measure : tallies.keySet()) {
                    present |= 1 << measure.number;
                }
                out.writeUInt32NoTag(present);
                for (Measure measure : Measure.ALL) {
                    Tally tally = tallies.get(measure);
                    if (tally != null) {
                        tally.writeTo(out);
                    }
                }
            }
        });
    }

    /** Adds what {@link #encode} gave. */
    void addFrom(byte[] encoded) {
        CodedInputStream in = CodedInputStream.newInstance(encoded);
        try {
            while (!in.isAtEnd()) {
                Summary summary = cell(new Cell(in.readUInt32(), in.readUInt64(), in.readString()));
                int present = in.readUInt32();
                for (Measure measure : Measure.ALL) {
                    if ((present & (1 << measure.number)) != 0) {
                        summary.of(measure).addFrom(in);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Summary cell(Cell cell) {
        return cells.computeIfAbsent(cell, added -> new Summary());
    }

    private Summary cell(StoredSession session, long time, String cohort) {
        return cell(new Cell(session.appNumber(), time - time % HOUR, cohort));
    }

    private interface CohortOf<S> {
        String in(@Nullable S state);
    }

    /**
     * Finds the cells of a session's readings. They have few states and nearly always one hour, and spelling a cohort
     * costs more than counting a reading.
     */
    private final class Run<S> {
        private final StoredSession session;
        private final CohortOf<S> cohort;
        private final Map<@Nullable S, Summary> cellsOfHour = new HashMap<>();
        private long hour;

        Run(StoredSession session, CohortOf<S> cohort) {
            this.session = session;
            this.cohort = cohort;
        }

        Summary cellAt(long time, @Nullable S state) {
            if (time / HOUR != hour) {
                hour = time / HOUR;
                cellsOfHour.clear();
            }
            Summary summary = cellsOfHour.get(state);
            if (summary == null) {
                summary = cell(session, time, cohort.in(state));
                cellsOfHour.put(state, summary);
            }
            return summary;
        }
    }
}
