package dev.headroom.gate;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.reports.MemoryReports;
import dev.headroom.reports.RankedLeak;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code release-comparison} answer.
 *
 * @param settledBefore sessions that started from then on are left out
 * @param by the dimension of which the baseline and the candidate are values
 * @param moreSessionsNeeded the candidate's, roughly, where more would decide the check of OOMs
 * @param sameDays false where the two hardly overlap, and different days are compared
 * @param baselineRateOnCandidateMix the baseline's OOM rate, had its sessions been spread like the candidate's
 * @param peakShift the classes' shifts, weighted by the candidate's sessions
 * @param notes what a reader should know about this comparison
 */
record ReleaseComparison(
        Instant from,
        Instant to,
        Instant settledBefore,
        String by,
        Verdict verdict,
        String reason,
        List<CheckResult> checks,
        @JsonUnwrapped OomRatio ratio,
        @JsonUnwrapped Thresholds thresholds,
        @Nullable Long moreSessionsNeeded,
        boolean sameDays,
        Version baseline,
        Version candidate,
        @Nullable Double baselineRateOnCandidateMix,
        long debugSessionsLeftOut,
        @Nullable Double peakShift,
        List<DeviceGroup> groups,
        List<RankedLeak> newLeaks,
        List<String> notes) {

    /** A check's figures in some device classes. A ratio or an upper bound that would be infinite is missing. */
    record CheckFigures(
            @Nullable Double ratio,
            double ratioLow,
            @Nullable Double ratioHigh,
            Evidence.Reading baseline,
            Evidence.Reading candidate) {
        static CheckFigures of(Evidence evidence, Collection<String> deviceClasses, Thresholds thresholds) {
            Ratio ratio = evidence.ratio(deviceClasses, thresholds);
            return new CheckFigures(
                    ratio.estimate(),
                    ratio.low(Check.WRONG_FAIL),
                    ratio.high(Check.WRONG_PASS),
                    evidence.reading(deviceClasses, Side.BASELINE),
                    evidence.reading(deviceClasses, Side.CANDIDATE));
        }
    }

    /** One check over all classes. */
    record CheckResult(
            CheckName name,
            Verdict verdict,
            String reason,
            @JsonUnwrapped CheckFigures figures) {}

    /** One check in one class. */
    record ClassCheck(
            CheckName name, boolean worse, @JsonUnwrapped CheckFigures figures) {}

    /** The ratio of the check of OOMs. */
    record OomRatio(
            @Nullable Double rateRatio,
            double rateRatioLow,
            @Nullable Double rateRatioHigh) {
        static OomRatio of(CheckFigures ooms) {
            return new OomRatio(ooms.ratio(), ooms.ratioLow(), ooms.ratioHigh());
        }
    }

    /** What the check of OOMs compared. {@code rate} is a plain quotient, while the ratio is adjusted. */
    record Compared(
            long sessions,
            long oomSessions,
            long repeatOoms,
            @Nullable Double rate) {
        static Compared of(DeathCounts ooms) {
            return new Compared(
                    ooms.sessions(), ooms.deaths(), ooms.repeats(), ooms.sessions() == 0 ? null : ooms.rate());
        }
    }

    /**
     * One side.
     *
     * @param version its value of the dimension {@code by}
     * @param allSessions in the window: those compared, the young, the unmatched and the repeats
     * @param unmatchedSessions had none of the other side's on their day and in their stratum
     */
    record Version(
            String version,
            @JsonUnwrapped Compared compared,
            long allSessions,
            long youngSessions,
            long unmatchedSessions) {}

    /** One side in one device class. */
    record ClassSide(@JsonUnwrapped Compared compared, MemoryReports.@Nullable SessionPeak sessionPeak) {}

    /**
     * One device class.
     *
     * @param worse in any check, with confidence, allowing for the number of classes
     * @param peakShift the candidate's p90 of session-peak utilization, less the baseline's
     */
    record DeviceGroup(
            String deviceClass,
            boolean worse,
            @JsonUnwrapped OomRatio ratio,
            ClassSide baseline,
            ClassSide candidate,
            @Nullable Double peakShift,
            List<ClassCheck> checks) {}
}
