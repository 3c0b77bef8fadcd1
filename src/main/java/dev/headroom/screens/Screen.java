package dev.headroom.screens;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One screen's figures. Counts are scaled up from their sample, and bytes are null where too few sessions show them.
 *
 * @param sessions those that visited it
 * @param keptBytesPerVisit the Java heap that stays after each visit but a session's first, with its 95% interval. It
 *     is zero where no session came back
 * @param keptAnonBytesPerVisit the same of anonymous memory, which includes the heap
 * @param firstVisitBytes the Java heap that stays after a session's first visit
 * @param medianPeakBytes with {@code p90PeakBytes}, over the visits' highest readings of the heap
 * @param deathsOn fatal OOMs and kills for memory while it was the last screen shown
 * @param deathsAfter those on another screen, in a session that had visited this one
 */
public record Screen(
        String screen,
        Keeps keeps,
        long visits,
        long sessions,
        long keptBytesPerVisit,
        @Nullable Long keptBytesLow,
        @Nullable Long keptBytesHigh,
        @Nullable Long keptAnonBytesPerVisit,
        @Nullable Long keptAnonBytesLow,
        @Nullable Long keptAnonBytesHigh,
        @Nullable Long firstVisitBytes,
        @Nullable Long medianPeakBytes,
        @Nullable Long p90PeakBytes,
        long deathsOn,
        long deathsAfter) {

    /** What the estimates show beyond doubt. */
    public enum Keeps {
        /** Java heap, on every visit. */
        HEAP,
        /** Other anonymous memory, on every visit. */
        NATIVE,
        /** Java heap, on a session's first visit alone. */
        FIRST_VISIT,
        NONE_FOUND,
        /** Too few sessions came back to it. */
        TOO_FEW;

        public boolean onEveryVisit() {
            return this == HEAP || this == NATIVE;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What a visit keeps of the kind of memory that the screen is judged by. */
    public long keptBytes() {
        return keeps == Keeps.NATIVE ? requireNonNull(keptAnonBytesPerVisit) : keptBytesPerVisit;
    }
}
