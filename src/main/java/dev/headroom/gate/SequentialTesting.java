package dev.headroom.gate;

import java.util.function.DoubleUnaryOperator;

/**
 * Statistical tests that may be repeated as often as one likes while data comes in.
 *
 * <p>An ordinary test errs one time in twenty at each look, so hourly looks would nearly always end in an error. Each
 * of these asks how many times likelier the data is under some alternatives than under the hypothesis, averaged over
 * the alternatives with fixed weights. While the hypothesis holds, that average is like the purse of a gambler at a
 * fair game who started with 1. By Ville's inequality, the chance that it <em>ever</em> reaches 20 is at most one in
 * twenty.
 *
 * <p>Any weights keep that promise. They only decide which effects are found soonest: the alternatives are a ladder of
 * distances from the hypothesis, each twice the last, with about half the weight on the one that the caller aims at.
 */
final class SequentialTesting {
    private static final int LOWEST_RUNG = -7;

    /** A ratio of e to this power is 55. Larger effects are as plain at this distance as at their own. */
    private static final double FARTHEST = 4;

    private SequentialTesting() {}

    /**
     * Whether the data refutes the hypothesis.
     *
     * @param logLikelihoodRatio of the alternative at a distance from the hypothesis, on a scale of log ratios
     * @param errorRate the chance that a true hypothesis is ever refuted
     */
    static boolean refutes(DoubleUnaryOperator logLikelihoodRatio, double aim, double errorRate) {
        double sum = 0;
        double weights = 0;
        for (int rung = LOWEST_RUNG; Math.scalb(aim, rung) <= FARTHEST; rung++) {
            double weight = 1 / Math.pow(1 + Math.abs(rung), 2);
            sum += weight * Math.exp(logLikelihoodRatio.applyAsDouble(Math.scalb(aim, rung)));
            weights += weight;
        }
        return sum / weights >= 1 / errorRate;
    }

    /** Whether rare, independent events are surely more frequent than expected. */
    static boolean surelyMore(double events, double expected, double errorRate) {
        return refutes(distance -> poisson(events, expected, distance), Math.log(4), errorRate);
    }

    /** The same for less frequent. It aims at a rate of nearly nothing, so that having no event tells soonest. */
    static boolean surelyFewer(double events, double expected, double errorRate) {
        return refutes(distance -> poisson(events, expected, -distance), FARTHEST, errorRate);
    }

    private static double poisson(double events, double expected, double logRatio) {
        return events * logRatio - expected * Math.expm1(logRatio);
    }
}
