package dev.headroom.triage;

import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.jspecify.annotations.Nullable;

/**
 * Whether a fix worked, from all the stored analyses of the versions that should have it.
 *
 * @param after the last version that had the problem, where no {@code fixedIn} was given
 * @param reports the analyses that still found it
 * @param shareHigh what the true share is below, with 95% confidence; 1 without analyses
 * @param shareBefore among the analyses of the earlier versions that reported it
 */
public record FixEvidence(
        @Nullable String after,
        long analyses,
        long reports,
        double shareHigh,
        @Nullable Double shareBefore) {
    private static final double CONFIDENCE = 0.95;

    /** Both maps are by version. */
    public static FixEvidence of(FixedVersions fixed, Map<String, Long> analyses, Map<String, Long> reports) {
        Predicate<String> before = version -> !fixed.contains(version) && reports.containsKey(version);
        long tried = sum(analyses, fixed::contains);
        long found = sum(reports, fixed::contains);
        long triedBefore = sum(analyses, before);
        return new FixEvidence(
                fixed.after(),
                tried,
                found,
                upperBound(found, tried),
                triedBefore == 0 ? null : (double) sum(reports, before) / triedBefore);
    }

    /** Clopper and Pearson's exact bound, one-sided. For none found it is about 3 / tried. */
    static double upperBound(long found, long tried) {
        return found >= tried
                ? 1
                : BetaDistribution.of(found + 1.0, (double) (tried - found)).inverseCumulativeProbability(CONFIDENCE);
    }

    private static long sum(Map<String, Long> byVersion, Predicate<String> counts) {
        return byVersion.entrySet().stream()
                .filter(entry -> counts.test(entry.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
