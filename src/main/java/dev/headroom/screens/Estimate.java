package dev.headroom.screens;

import org.apache.commons.statistics.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/** So many bytes, give or take a standard error, as so many sessions show it. */
record Estimate(double bytes, double error, int sessions) {
    private static final double OUTSIDE_95 = 0.025;
    private static final int SESSIONS_FOR_INTERVAL = 3;

    long rounded() {
        return Math.round(bytes);
    }

    @Nullable
    Long low() {
        return sessions < SESSIONS_FOR_INTERVAL ? null : Math.round(bytes - reach(OUTSIDE_95));
    }

    @Nullable
    Long high() {
        return sessions < SESSIONS_FOR_INTERVAL ? null : Math.round(bytes + reach(OUTSIDE_95));
    }

    /** Whether the truth is over a mark, but for such a chance. */
    boolean isOver(double mark, double chance) {
        return bytes > mark && bytes - reach(chance) > mark;
    }

    private double reach(double chance) {
        return error * TDistribution.of(sessions - 1).inverseSurvivalProbability(chance);
    }
}
