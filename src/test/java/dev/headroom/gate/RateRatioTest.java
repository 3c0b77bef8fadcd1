package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.statistics.interval.BinomialConfidenceInterval;
import org.apache.commons.statistics.interval.Interval;
import org.junit.jupiter.api.Test;

class RateRatioTest {
    /** For one cell, the exact interval is Clopper and Pearson's for the candidate's share of the deaths. */
    @Property(seed = "1", tries = 500)
    void oneCellGivesTheExactInterval(
            @ForAll @IntRange(max = 300) int baseline,
            @ForAll @IntRange(min = 1, max = 300) int candidate,
            @ForAll @IntRange(min = 1000, max = 100_000_000) int candidateSessions) {
        var ratio = new RateRatio(List.of(cell(1_000_000, baseline, candidateSessions, candidate)), 1);
        Interval share =
                BinomialConfidenceInterval.CLOPPER_PEARSON.fromErrorRate(baseline + candidate, candidate, 0.05);
        double tolerance = Math.min(baseline, candidate) < 5 ? 12 : 1;
        double scale = 1_000_000.0 / candidateSessions;

        assertThat(ratio.low()).isCloseTo(scale * odds(share.getLowerBound()), withinPercentage(tolerance));
        if (baseline > 0) {
            assertThat(ratio.high()).isCloseTo(scale * odds(share.getUpperBound()), withinPercentage(tolerance));
            assertThat(ratio.estimate()).isCloseTo(scale * candidate / baseline, withinPercentage(1e-6));
        }
    }

    @Property(seed = "2", tries = 500)
    void manyCellsGiveTheExactTail(@ForAll long seed) {
        List<PairedCounts> cells = randomCells(new SplittableRandom(seed), 6);
        double exact = exactChance(cells);

        assertThat(new RateRatio(cells, 1).chanceIfEqual()).isCloseTo(exact, within(exact < 0.1 ? 0.2 * exact : 0.06));
    }

    @Property(seed = "3", tries = 500)
    void anyCountsGiveFiniteOrderedFigures_whichSwapWithTheVersions(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        List<PairedCounts> cells = randomCells(random, random.nextBoolean() ? 2 : 100_000);
        double dispersion = 1 + 20 * Math.pow(random.nextDouble(), 4);
        var ratio = new RateRatio(cells, dispersion);
        var swapped = new RateRatio(
                cells.stream()
                        .map(cell -> new PairedCounts(cell.candidate(), cell.baseline()))
                        .toList(),
                dispersion);

        assertThat(ratio.low()).isFinite();
        assertThat(ratio.growthToDecide(1.2)).isFinite().isPositive();
        assertThat(ratio.chanceIfEqual() < RateRatio.TAIL).isEqualTo(ratio.low() > 1);
        if (ratio.estimate() != null) {
            assertThat(ratio.estimate()).isBetween(ratio.low(), ratio.high());
            assertThat(ratio.high() * swapped.low()).isCloseTo(1, within(1e-6));
        }
    }

    @Test
    void aCandidateWithoutDeathsHasARatioOfZeroAndAnUpperBound() {
        var ratio = new RateRatio(List.of(cell(1000, 30, 1000, 0)), 1);

        assertThat(ratio.estimate()).isZero();
        assertThat(ratio.low()).isZero();
        assertThat(ratio.high()).isCloseTo(0.131, within(0.005));
    }

    static PairedCounts cell(long baselineSessions, long baselineDeaths, long candidateSessions, long candidateDeaths) {
        return new PairedCounts(
                new DeathCounts(baselineSessions, baselineDeaths, 0), new DeathCounts(candidateSessions, candidateDeaths, 0));
    }

    private static List<PairedCounts> randomCells(SplittableRandom random, int deathsBelow) {
        return Stream.generate(() -> cell(
                        (long) (deathsBelow * Math.pow(100, random.nextDouble())),
                        random.nextInt(deathsBelow),
                        (long) (deathsBelow * Math.pow(100, random.nextDouble())),
                        random.nextInt(deathsBelow)))
                .limit(1 + random.nextInt(12))
                .toList();
    }

    /** By convolution, one death at a time. */
    private static double exactChance(List<PairedCounts> cells) {
        PairedCounts total = PairedCounts.sum(cells);
        double[] chances = new double[(int) total.deaths() + 1];
        chances[0] = 1;
        for (PairedCounts cell : cells) {
            double share = (double) cell.candidate().sessions() / cell.sessions();
            for (long death = 0; death < cell.deaths(); death++) {
                for (int i = chances.length - 1; i >= 0; i--) {
                    chances[i] = chances[i] * (1 - share) + (i == 0 ? 0 : chances[i - 1] * share);
                }
            }
        }
        return Arrays.stream(chances).skip(total.candidate().oomSessions()).sum();
    }

    private static double odds(double share) {
        return share / (1 - share);
    }
}
