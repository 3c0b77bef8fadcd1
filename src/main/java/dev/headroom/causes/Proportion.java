package dev.headroom.causes;

import org.apache.commons.statistics.distribution.BetaDistribution;

/** A share, with Clopper and Pearson's 95% interval. */
record Proportion(double share, double low, double high) {
    private static final double TAIL = 0.025;

    /** The size need not be whole, since a weighted sample is worth fewer than its members. */
    static Proportion of(double share, double sampleSize) {
        double hits = share * sampleSize;
        double misses = sampleSize - hits;
        return new Proportion(
                share,
                hits <= 0 ? 0 : BetaDistribution.of(hits, misses + 1).inverseCumulativeProbability(TAIL),
                misses <= 0 ? 1 : BetaDistribution.of(hits + 1, misses).inverseSurvivalProbability(TAIL));
    }
}
