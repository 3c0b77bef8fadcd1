package dev.headroom.ingest.logcat;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.http.Text;
import dev.headroom.ingest.logcat.LogcatAnswer.LoggedLeak;
import dev.headroom.ingest.logcat.LogcatAnswer.LoggedOom;
import dev.headroom.ingest.logcat.LogcatAnswer.Stall;
import dev.headroom.logcat.LogProcess;
import dev.headroom.query.Dimension;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Ending;
import dev.headroom.telemetry.Exit;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sums up one process of a log, in bounded memory. Counts are exact; lists are cut, and the session has the rest. */
final class LogcatTally {
    private static final int MAX_CAUSES = 32;
    private static final int MAX_STALLS = 5;
    private static final int MAX_CAUGHT_OOMS = 10;
    private static final int MAX_LEAKS = 20;
    static final int MAX_TEXT = 400;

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
    private @Nullable Exit exit;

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

    void add(LeakAnalysis analysis, Function<LeakTrace, LoggedLeak> describe) {
        leakReports++;
        for (LeakTrace trace : analysis.traces()) {
            LoggedLeak leak = describe.apply(trace);
            if (leaks.size() < MAX_LEAKS || leaks.containsKey(leak.signature())) {
                leaks.merge(leak.signature(), leak, LogcatTally::merged);
            }
        }
    }

    void add(Exit kill) {
        exit = kill;
    }

    /** Its times move as far as the session's start has. */
    LogcatAnswer.ProcessSummary summary(LogProcess process, Session session) {
        long shift = session.startedAt() - process.firstAt();
        List<Stall> stalls = longestStalls.stream()
                .map(stall -> new Stall(stall.at() + shift, stall.cause(), stall.stallMicros()))
                .toList();
        return new LogcatAnswer.ProcessSummary(
                session.id(),
                process.pid(),
                process.name(),
                Instant.ofEpochMilli(session.startedAt()),
                Instant.ofEpochMilli(process.lastAt() + shift),
                process.dated(),
                session.growthLimitBytes(),
                session.deviceClass(),
                new LogcatAnswer.Gc(collections, byCause, longStalls, stallMicros, stalls),
                heap.points().stream()
                        .map(point -> new LogcatAnswer.HeapPoint(point.at() + shift, point.usedBytes()))
                        .toList(),
                oomCount,
                ooms.stream()
                        .sorted(Comparator.comparingLong(LoggedOom::at))
                        .map(oom -> new LoggedOom(
                                oom.at() + shift, oom.kind(), oom.fatal(), oom.requestedBytes(), oom.message()))
                        .toList(),
                leakReports,
                List.copyOf(leaks.values()),
                exit == null ? null : described(exit.movedTo(exit.at() + shift)));
    }

    private static LogcatAnswer.LoggedExit described(Exit exit) {
        Ending ending = exit.endingOn(Device.UNKNOWN);
        return new LogcatAnswer.LoggedExit(exit.at(), ending.reason(), ending.state(), exit.description());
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
                first.signature(),
                first.leakCanarySignature(),
                first.leakingClass(),
                first.library(),
                first.traces() + 1,
                (grew ? next : first).retainedBytes());
    }
}
