package dev.headroom.query;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Whole UTC hours, from {@code from} up to but not including {@code to}. */
public record Window(Instant from, Instant to) {
    /** Widens to whole hours. */
    public static Window covering(Instant from, Instant to) {
        return new Window(from.truncatedTo(ChronoUnit.HOURS), ceiling(to, ChronoUnit.HOURS));
    }

    public static Window last(Duration length, Instant now) {
        return covering(now.minus(length), now.plusMillis(1));
    }

    /** Its part from a whole hour on, which may be empty. */
    public Window since(Instant earliest) {
        return earliest.isAfter(from) ? new Window(earliest.isBefore(to) ? earliest : to, to) : this;
    }

    /** The whole days inside it. Where there are none, an empty window at its end. */
    public Window wholeDays() {
        Instant first = ceiling(from, ChronoUnit.DAYS);
        Instant end = to.truncatedTo(ChronoUnit.DAYS);
        return first.isBefore(end) ? new Window(first, end) : new Window(to, to);
    }

    private static Instant ceiling(Instant time, ChronoUnit unit) {
        return time.minusNanos(1).truncatedTo(unit).plus(1, unit);
    }
}
