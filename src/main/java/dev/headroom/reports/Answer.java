package dev.headroom.reports;

import dev.headroom.query.Group;
import dev.headroom.query.Query;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report's groups, and the window that they cover.
 *
 * @param provisionalFrom sessions that started after this may not have died or reported yet, so their figures read low
 * @param debugSessionsLeftOut those of debug builds that the window and filters would have let in
 */
public record Answer<T>(
        Instant from, Instant to, @Nullable Instant provisionalFrom, long debugSessionsLeftOut, List<Group<T>> groups) {
    /** How long most sessions take to end and to report. */
    public static final Duration SETTLING = Duration.ofHours(6);

    public static <T> Answer<T> of(Query query, long debugSessionsLeftOut, List<Group<T>> groups) {
        return new Answer<>(query.window().from(), query.window().to(), null, debugSessionsLeftOut, groups);
    }

    /** For figures that count at their session's start. */
    Answer<T> settlingAt(Instant now) {
        Instant settled = now.minus(SETTLING).truncatedTo(ChronoUnit.HOURS);
        return settled.isBefore(to)
                ? new Answer<>(from, to, settled.isAfter(from) ? settled : from, debugSessionsLeftOut, groups)
                : this;
    }
}
