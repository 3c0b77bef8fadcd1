package dev.headroom.ingest.logcat;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.http.Text;
import dev.headroom.ingest.logcat.LogcatAnswer.LoggedLeak;
import dev.headroom.ingest.logcat.LogcatAnswer.LoggedOom;
import dev.headroom.ingest.logcat.LogcatAnswer.Stall;
import dev.headroom.logcat.LogProcess;
import dev.headroom.query.Dimension;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sums up one process of a log, in bounded memory. Counts are exact; lists are cut, and the session has the rest. */
final class LogcatTally {
    private static final int MAX_CAUSES = 32;
    private static final int MAX_STALLS = 5;
    private static final int MAX_CAUGHT_OOMS = 10;
    private static final int MAX_LEAKS = 20;
    private static final int MAX_TEXT = 400;

    private final Map<String, Long> byCause = new TreeMap<>();
    private final List<Stall> longestStalls = new ArrayList<>();
    private final LogcatHeapCurve heap = new LogcatHeapCurve();
    private final List<LoggedOom> ooms = new ArrayList<>();
    private final Map<String, LoggedLeak> leaks = new LinkedHashMap<>();
    private long collections;
    private long longStalls;
    private long stallMicros;
    private long oomCount;
    private long leakReports;

    void add(GcEvent gc) {
        collections++;
        boolean listed = byCause.size() < MAX_CAUSES || byCause.containsKey(gc.cause());
        byCause.merge(listed ? gc.cause() : Dimension.OTHER, 1L, Long::sum);
        long stall = gc.stallMicros();
        stallMicros += stall;
        if (stall > GcEvent.FRAME_MICROS) {
            longStalls++;
            rank(new Stall(gc.at(), gc.cause(), stall));
        }
        if (gc.usedAfterBytes() != null) {
            heap.add(new LogcatAnswer.HeapPoint(gc.at(), gc.usedAfterBytes()));
        }
    }

    void add(Oom oom) {
        oomCount++;
        // A process dies only once.
        if (oom.fatal() || ooms.size() < MAX_CAUGHT_OOMS) {
            String message = oom.message() == null ? null : Text.clipped(oom.message(), MAX_TEXT);
            ooms.add(new LoggedOom(oom.at(), oom.kind(), oom.fatal(), oom.requestedBytes(), message));
        }
    }

    void add(LeakAnalysis analysis) {
        leakReports++;
        for (LeakTrace trace : analysis.traces()) {
            String signature = trace.leakCanarySignature();
            if (leaks.size() < MAX_LEAKS || leaks.containsKey(signature)) {
                String leaking = Text.clipped(trace.leakingClass(), MAX_TEXT);
                leaks.merge(
                        signature,
                        new LoggedLeak(signature, leaking, trace.library(), 1, trace.retainedBytes()),
                        LogcatTally::merged);
            }
        }
    }

    LogcatAnswer.ProcessSummary summary(LogProcess process, Session session) {
        ooms.sort(Comparator.comparingLong(LoggedOom::at));
        return new LogcatAnswer.ProcessSummary(
                session.id(),
                process.pid(),
                process.name(),
                Instant.ofEpochMilli(process.firstAt()),
                Instant.ofEpochMilli(process.lastAt()),
                process.dated(),
                session.growthLimitBytes(),
                session.deviceClass(),
                new LogcatAnswer.Gc(collections, byCause, longStalls, stallMicros, longestStalls),
                heap.points(),
                oomCount,
                ooms,
                leakReports,
                List.copyOf(leaks.values()));
    }

    private void rank(Stall stall) {
        int place = longestStalls.size();
        while (place > 0 && longestStalls.get(place - 1).stallMicros() < stall.stallMicros()) {
            place--;
        }
        longestStalls.add(place, stall);
        if (longestStalls.size() > MAX_STALLS) {
            longestStalls.remove(MAX_STALLS);
        }
    }

    private static LoggedLeak merged(LoggedLeak first, LoggedLeak next) {
        boolean grew = requireNonNullElse(next.retainedBytes(), -1L) > requireNonNullElse(first.retainedBytes(), -1L);
        return new LoggedLeak(
                first.leakCanarySignature(),
                first.leakingClass(),
                first.library(),
                first.traces() + 1,
                (grew ? next : first).retainedBytes());
    }
}
