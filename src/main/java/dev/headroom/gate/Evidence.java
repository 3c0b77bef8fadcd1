package dev.headroom.gate;

import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one check is decided on: both releases' deaths of one kind, or their peaks of one kind. */
interface Evidence {
    /** One side's plain figures over the sessions that are compared. Deaths have a rate, and peaks a percentile. */
    record Reading(
            long sessions,
            @Nullable Long deaths,
            @Nullable Double rate,
            @Nullable Long p90Bytes) {}

    /** Those in which both sides have sessions to compare. */
    Set<String> deviceClasses();

    Ratio ratio(Collection<String> deviceClasses, Thresholds thresholds);

    Reading reading(Collection<String> deviceClasses, Side side);

    /** Whether the candidate's figure is surely too small for any ratio to matter. */
    default boolean isBelowFloor(Collection<String> deviceClasses, Thresholds thresholds) {
        return false;
    }

    /** Why the candidate must not pass, for what it did in sessions that join no ratio. */
    default Optional<String> objection(Thresholds thresholds) {
        return Optional.empty();
    }
}
