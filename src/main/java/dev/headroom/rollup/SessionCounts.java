package dev.headroom.rollup;

import dev.headroom.query.Dimension;
import dev.headroom.store.Outcome;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Ending;
import dev.headroom.telemetry.ExitReason;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.ProcessState;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one session adds to the measures of sessions, whether it is counted into rollups or straight from its row. */
public final class SessionCounts {
    // The names in Measure.SESSIONS, beside the kinds of OOM.
    public static final String ALL = "all";
    public static final String KILL_REPORTING = "watched";
    public static final String KILLED = "killed";
    public static final String SUSPECTED_KILL = "suspected";

    private SessionCounts() {}

    /** Adds so many sessions that are alike. A negative number takes them back. */
    static void add(
            Summary summary, long sessions, Origin origin, Device device, @Nullable Long limitBytes, Outcome outcome) {
        Tally counts = summary.of(Measure.SESSIONS);
        counts.add(ALL, sessions);
        if (outcome.oomKind() != null) {
            counts.add(outcome.oomKind().toString(), sessions);
        }
        if (outcome.killed()) {
            counts.add(KILLED, sessions);
        }
        // Only batches carry exits.
        if (outcome.memoryKill() || (origin == Origin.SDK && device.recordsKills())) {
            counts.add(KILL_REPORTING, sessions);
        }
        Ending ending = outcome.ending();
        if (ending != null) {
            summary.of(Measure.EXITS).add(name(ending), sessions);
            if (ending.suspectedKill()) {
                counts.add(SUSPECTED_KILL, sessions);
            }
        }
        if (outcome.peakBytes() != null && limitBytes != null) {
            summary.of(Measure.PEAK).add(Buckets.ofUtilization(outcome.peakBytes(), limitBytes), sessions);
        }
        if (outcome.anonPeakBytes() != null) {
            summary.of(Measure.ANON_PEAK).add(Buckets.ofAmount(outcome.anonPeakBytes()), sessions);
        }
    }

    /** The sessions that died of each kind of OOM, most first. */
    public static Map<String, Long> byOomKind(Tally sessions) {
        Map<String, Long> byKind = sessions.counts();
        byKind.keySet().removeAll(Set.of(ALL, KILL_REPORTING, KILLED, SUSPECTED_KILL));
        return byKind;
    }

    /** The sessions that ended in each way, most first. */
    public static Map<Ending, Long> byEnding(Tally exits) {
        Map<Ending, Long> byEnding = new LinkedHashMap<>();
        exits.counts().forEach((name, sessions) -> {
            String[] parts = name.split(" ", 2);
            byEnding.put(
                    new Ending(
                            ExitReason.of(parts[0]),
                            ProcessState.named(parts[1]).orElse(null)),
                    sessions);
        });
        return byEnding;
    }

    private static String name(Ending ending) {
        return ending.reason() + " " + Objects.toString(ending.state(), Dimension.UNKNOWN);
    }
}
