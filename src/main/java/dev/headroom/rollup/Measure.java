package dev.headroom.rollup;

import dev.headroom.telemetry.GcEvent;
import java.util.Locale;

/** What a rollup holds. Each is a {@link Tally} in a column of its own, so a report reads only what it needs. */
public enum Measure {
    /** Counts named {@link #ALL}, {@link #KILL_REPORTING} and {@link #KILLED}, and one for each kind of OOM. */
    SESSIONS,
    /** Utilization at each session's highest snapshot. */
    PEAK,
    UTILIZATION,
    /** Snapshots, counted by screen. */
    SCREENS,
    NATIVE,
    ANON,
    /** The sums of {@link ActivityCounter}. */
    GC_ACTIVITY,
    /** Stalls, and counts by cause. */
    GC_EVENTS,
    GC_LOGS;

    public static final String ALL = "all";
    public static final String KILL_REPORTING = "watched";
    public static final String KILLED = "killed";

    public static Measure of(GcEvent.Source source) {
        return source == GcEvent.Source.EVENT ? GC_EVENTS : GC_LOGS;
    }

    String column() {
        return name().toLowerCase(Locale.ROOT);
    }
}
