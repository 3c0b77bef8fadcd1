package dev.headroom.ingest.logcat;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.ingest.logcat.LogcatAnswer.LoggedLeak;
import dev.headroom.logcat.LogProcess;
import dev.headroom.logcat.LogcatListener;
import dev.headroom.query.Dimension;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Takes in a log as it is read: each event goes to the spool, and into its process's summary. */
final class LogcatContents implements LogcatListener {
    static final int MAX_PROCESSES = 2000;

    /** Marks the session of a log without dates, whose start says only when it was uploaded. */
    private static final Map<String, String> UNDATED = Map.of("logcat.undated", "true");

    private final LogcatSpool spool;
    private final Function<LeakTrace, LoggedLeak> describeLeak;
    private final List<LogcatTally> tallies = new ArrayList<>();
    private final SortedMap<Integer, LogProcess> processes = new TreeMap<>();

    LogcatContents(LogcatSpool spool, Function<LeakTrace, LoggedLeak> describeLeak) {
        this.describeLeak = describeLeak;
        this.spool = spool;
    }

    @Override
    public void gc(int process, GcEvent event) {
        tally(process).add(event);
        spool.add(process, event);
    }

    @Override
    public void oom(int process, Oom oom) {
        tally(process).add(oom);
        spool.add(process, oom);
    }

    @Override
    public void leaks(int process, LeakAnalysis analysis) {
        tally(process).add(analysis, describeLeak);
        spool.add(process, analysis);
    }

    @Override
    public void exit(int process, Exit exit) {
        tally(process).add(exit);
        spool.add(process, exit);
    }

    @Override
    public void ended(LogProcess process) {
        tally(process.number());
        processes.put(process.number(), process);
    }

    Collection<LogProcess> processes() {
        return processes.values();
    }

    /**
     * One for each process, by its number. The ids follow from what was read, however the file was saved.
     *
     * <p>A whole device's log also tells of other apps, which have neither the uploader's version, and so its mapping,
     * nor its limit. But an app's id need not be its package, so those are known only beside a process of that name.
     */
    List<Session> sessions(String appId, LogcatOptions options, LogcatTimeline timeline) throws IOException {
        var facts = new StringJoiner("\t").add(spool.finish()).add(options.appVersion());
        for (LogProcess process : processes.values()) {
            // The times of a log without dates depend on the day that it is read.
            facts.add(process.pid() + " " + process.name() + " " + limit(process, options) + " "
                    + (process.dated() ? process.firstAt() : ""));
        }
        String prefix = "logcat-" + DigestUtils.sha256Hex(facts.toString()).substring(0, 16) + "-";
        boolean namesTheApp = processes.values().stream().anyMatch(process -> isOf(appId, process));
        var ofStrangers = new LogcatOptions(null, Dimension.UNKNOWN, options.times());
        return processes.values().stream()
                .map(process -> session(
                        prefix + process.number(),
                        process,
                        namesTheApp && process.name() != null && !isOf(appId, process) ? ofStrangers : options,
                        timeline))
                .toList();
    }

    /** A variant's package, such as a debug build's, adds a suffix to the app's. */
    private static boolean isOf(String appId, LogProcess process) {
        String name = process.name();
        return name != null && (name.equals(appId) || name.startsWith(appId + ":") || name.startsWith(appId + "."));
    }

    private static Session session(String id, LogProcess process, LogcatOptions options, LogcatTimeline timeline) {
        return new Session(
                id,
                process.firstAt() + timeline.shiftOf(process),
                Origin.LOGCAT,
                options.appVersion(),
                null,
                Text.clippedName(requireNonNullElse(process.name(), Dimension.UNKNOWN)),
                Dimension.UNKNOWN,
                limit(process, options),
                null,
                Device.UNKNOWN,
                process.dated() ? Map.of() : UNDATED);
    }

    /** By process, how far its session lies from the times that were read. */
    IntToLongFunction shifts(List<Session> sessions) {
        return number -> sessions.get(number).startedAt()
                - requireNonNull(processes.get(number)).firstAt();
    }

    List<LogcatAnswer.ProcessSummary> summaries(List<Session> sessions) {
        return processes.values().stream()
                .map(process -> tallies.get(process.number()).summary(process, sessions.get(process.number())))
                .toList();
    }

    private static @Nullable Long limit(LogProcess process, LogcatOptions options) {
        return options.growthLimitBytes() != null ? options.growthLimitBytes() : process.growthLimitBytes();
    }

    private LogcatTally tally(int process) {
        if (process >= MAX_PROCESSES) {
            throw Refusal.tooLarge("The log tells of the heaps of over " + MAX_PROCESSES
                    + " processes. Split it, or record only the app's: adb logcat --pid or --uid.");
        }
        while (tallies.size() <= process) {
            tallies.add(new LogcatTally());
        }
        return tallies.get(process);
    }
}
