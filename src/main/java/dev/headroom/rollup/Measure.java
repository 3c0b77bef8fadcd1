package dev.headroom.rollup;

import dev.headroom.query.Dimension;
import dev.headroom.telemetry.GcEvent;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a rollup holds. Each is a {@link Tally} in a column of its own, so a report reads only what it needs. */
public enum Measure {
    /** The counts that {@link SessionCounts} names, and one for each kind of OOM. */
    SESSIONS(0, Subject.SESSION),
    /** Utilization at each session's highest snapshot. */
    PEAK(1, Subject.SESSION),
    UTILIZATION(2, Subject.SNAPSHOT),
    /** Snapshots, counted by screen. */
    SCREENS(3, Subject.SNAPSHOT),
    NATIVE(4, Subject.SNAPSHOT),
    ANON(5, Subject.SNAPSHOT),
    /** The sums of {@link ActivityCounter}. */
    GC_ACTIVITY(6, Subject.SNAPSHOT),
    /** Stalls, and counts by cause. */
    GC_EVENTS(7, Subject.COLLECTION),
    GC_LOGS(8, Subject.COLLECTION),
    /** Each session's most anonymous memory. */
    ANON_PEAK(9, Subject.SESSION),
    /** Sessions, counted by how they ended. */
    EXITS(10, Subject.SESSION),
    /** See {@link InstallCounts}. */
    INSTALLS(11, Subject.SESSION);

    /** What a measure counts, which decides the dimensions that it has. */
    enum Subject {
        SESSION,
        SNAPSHOT,
        COLLECTION
    }

    /** In the order of their numbers. */
    static final List<Measure> ALL = Stream.of(values())
            .sorted(Comparator.comparingInt(measure -> measure.number))
            .toList();

    /** Names it in queued changes, which outlive a release. So a number is never changed or used again. */
    final int number;

    final Subject subject;

    Measure(int number, Subject subject) {
        this.number = number;
        this.subject = subject;
    }

    public static Measure of(GcEvent.Source source) {
        return source == GcEvent.Source.EVENT ? GC_EVENTS : GC_LOGS;
    }

    /** Whether it can be told apart by a dimension. Readings are too many to keep for each maker, build or flag. */
    boolean has(Dimension dimension) {
        return switch (subject) {
            case SESSION -> dimension.ofSession();
            case SNAPSHOT -> Layout.PLATFORM.dimensions.contains(dimension);
            case COLLECTION -> Layout.PLATFORM.dimensions.contains(dimension) && dimension.ofSession();
        };
    }

    String column() {
        return name().toLowerCase(Locale.ROOT);
    }
}
