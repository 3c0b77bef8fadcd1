package dev.headroom.gate;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.reports.MemoryReports;
import dev.headroom.reports.RankedLeak;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code release-comparison} answer.
 *
 * @param settledBefore sessions that started from then on are left out
 * @param moreSessionsNeeded the candidate's, roughly, where more would decide it
 * @param sameDays false where the versions hardly overlap, and different days are compared
 * @param peakShift the classes' shifts, weighted by the candidate's sessions
 * @param notes what a reader should know about this comparison
 */
record ReleaseComparison(
        Instant from,
        Instant to,
        Instant settledBefore,
        Verdict verdict,
        String reason,
        @JsonUnwrapped Ratio ratio,
        double tolerance,
        @Nullable Long moreSessionsNeeded,
        boolean sameDays,
        Version baseline,
        Version candidate,
        @Nullable Double peakShift,
        List<DeviceGroup> groups,
        List<RankedLeak> newLeaks,
        List<String> notes) {

    /** With its 95% interval. Where the baseline has no death, the ratio and its upper bound are missing. */
    record Ratio(
            @Nullable Double rateRatio,
            double rateRatioLow,
            @Nullable Double rateRatioHigh) {
        static Ratio of(RateRatio ratio) {
            return new Ratio(ratio.estimate(), ratio.low(), ratio.high());
        }
    }

    /** What was compared. {@code rate} is a plain quotient: the ratio is adjusted, and is not that of two rates. */
    record Compared(
            long sessions,
            long oomSessions,
            long repeatOoms,
            @Nullable Double rate) {
        static Compared of(DeathCounts counts) {
            return new Compared(
                    counts.sessions(),
                    counts.oomSessions(),
                    counts.repeatOoms(),
                    counts.sessions() == 0 ? null : (double) counts.oomSessions() / counts.sessions());
        }
    }

    /** {@code unmatchedSessions} had none of the other version's on their day and in their stratum. */
    record Version(String version, @JsonUnwrapped Compared compared, long youngSessions, long unmatchedSessions) {}

    /** One version on one device class. */
    record Side(@JsonUnwrapped Compared compared, MemoryReports.@Nullable SessionPeak sessionPeak) {}

    /**
     * One device class.
     *
     * @param worse with confidence, allowing for the number of classes
     * @param peakShift the candidate's p90 of session-peak utilization, less the baseline's
     */
    record DeviceGroup(
            String deviceClass,
            boolean worse,
            @JsonUnwrapped Ratio ratio,
            Side baseline,
            Side candidate,
            @Nullable Double peakShift) {}
}
