package dev.headroom.gate;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.numbers.rootfinder.BrentSolver;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.jspecify.annotations.Nullable;

/**
 * The candidate's OOM rate over the baseline's, common to some cells.
 *
 * <p>Given how many died in a cell, the candidate's share of those deaths is binomial, and depends only on the ratio
 * and on the two session counts. So each cell's own rate drops out. The tail of the sum over cells comes from the
 * saddlepoint approximation with a continuity correction. Unlike Mantel-Haenszel's normal interval, it holds for a
 * handful of deaths, for none on one side, and for a candidate with 1% of the sessions.
 */
final class RateRatio {
    static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

    /** Each side of the 95% interval. */
    static final double TAIL = 0.025;

    private static final double LOG_RANGE = 40;

    private final List<PairedCounts> cells;
    private final double dispersion;
    private final PairedCounts total;

    /** Each cell has both versions. {@code dispersion} deaths count as one independent death. */
    RateRatio(List<PairedCounts> cells, double dispersion) {
        this.cells = cells.stream().filter(cell -> cell.deaths() > 0).toList();
        this.dispersion = dispersion;
        total = PairedCounts.sum(cells);
    }

    PairedCounts total() {
        return total;
    }

    /** The conditional maximum likelihood estimate. Null where the baseline has no death to divide by. */
    @Nullable
    Double estimate() {
        if (total.baseline().oomSessions() == 0) {
            return null;
        }
        long deaths = total.candidate().oomSessions();
        return deaths == 0 ? 0 : Math.exp(solve(log -> mean(log) - deaths / dispersion));
    }

    double low() {
        return total.candidate().oomSessions() == 0 ? 0 : bound(-0.5, 1 - TAIL);
    }

    /** Null where there is no upper bound. */
    @Nullable
    Double high() {
        return total.baseline().oomSessions() == 0 ? null : bound(0.5, TAIL);
    }

    /** The chance that an equal release would have this many of the deaths, or more. */
    double chanceIfEqual() {
        return total.candidate().oomSessions() == 0
                ? 1
                : NORMAL.survivalProbability(deviate(-0.5).applyAsDouble(0));
    }

    /**
     * By what factor the sessions must grow for four chances in five of leaving 1 or {@code limit} outside the
     * interval. Where nobody has died, it supposes that the next session does.
     */
    double growthToDecide(double limit) {
        double information = cells.isEmpty() ? total.weight() / total.sessions() : variance(0);
        // Four units of information at "no change" keep a few deaths from promising an early answer.
        double log = (total.candidate().oomSessions() / dispersion - mean(0)) / (information + 4);
        double distance = Math.max(log, Math.log(limit) - log);
        double deviates = NORMAL.inverseSurvivalProbability(TAIL) + NORMAL.inverseCumulativeProbability(0.8);
        return Math.pow(deviates / distance, 2) / information;
    }

    private double bound(double correction, double probability) {
        DoubleUnaryOperator deviate = deviate(correction);
        double target = NORMAL.inverseCumulativeProbability(probability);
        return Math.exp(solve(log -> target - deviate.applyAsDouble(log)));
    }

    /** For a log ratio, how many standard normal deviates the candidate's deaths lie above it: Barndorff-Nielsen's r*. */
    private DoubleUnaryOperator deviate(double correction) {
        // Half an independent death, or half a real one where a side has less than that.
        long side = (correction < 0 ? total.candidate() : total.baseline()).oomSessions();
        double deaths = total.candidate().oomSessions() / dispersion + correction * Math.min(1, side / dispersion);
        double best = solve(log -> mean(log) - deaths);
        double peak = deaths * best - cumulant(best);
        double spread = Math.sqrt(variance(best));
        return log -> {
            double drop = Math.max(0, peak - (deaths * log - cumulant(log)));
            double root = Math.copySign(Math.sqrt(2 * drop), best - log);
            // The adjustment is 0/0 at the middle, where no decision is made.
            return Math.abs(root) < 0.05
                    ? root
                    : root + Math.log(2 * Math.sinh((best - log) / 2) * spread / root) / root;
        };
    }

    private double cumulant(double log) {
        return sum(log, Math::log1p);
    }

    private double mean(double log) {
        return sum(log, odds -> odds / (1 + odds));
    }

    private double variance(double log) {
        return sum(log, odds -> odds / ((1 + odds) * (1 + odds)));
    }

    /** Over all deaths, a function of the odds that the death is the candidate's. */
    private double sum(double log, DoubleUnaryOperator ofOdds) {
        double ratio = Math.exp(log);
        double sum = 0;
        for (PairedCounts cell : cells) {
            sum += cell.deaths()
                    * ofOdds.applyAsDouble(ratio
                            * cell.candidate().sessions()
                            / cell.baseline().sessions());
        }
        return sum / dispersion;
    }

    /** The log ratio at which a rising function is zero. */
    private static double solve(DoubleUnaryOperator rising) {
        return new BrentSolver(1e-12, 1e-12, 0).findRoot(rising, -LOG_RANGE, LOG_RANGE);
    }
}
