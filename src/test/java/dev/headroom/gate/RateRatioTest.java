package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headroom.gate.RateRatio.Split;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateRatioTest {
    private static final double MANY = 1e9;

    /** No simulation: it follows every way that 300 deaths can fall, with a look after each. */
    @ParameterizedTest
    @ValueSource(doubles = {0.02, 0.5, 0.9})
    void aLookAfterEveryDeathKeepsBothErrorRates_andUsesSomeOfEach(double candidateShare) {
        double wrongFail = chanceOfEver(candidateShare, 1, ratio -> ratio.surelyAbove(1, Check.WRONG_FAIL));
        double wrongPass = chanceOfEver(candidateShare, 1.2, ratio -> ratio.surelyBelow(1.2, Check.WRONG_PASS));

        assertThat(wrongFail).isBetween(Check.WRONG_FAIL / 10, Check.WRONG_FAIL);
        // At the smallest share only some seven deaths are the candidate's, which is seldom enough to pass.
        assertThat(wrongPass).isBetween(Check.WRONG_PASS / 50, Check.WRONG_PASS);
    }

    @Property(seed = "1", tries = 100)
    void oneGroupGivesTheQuotientOfItsRates(
            @ForAll @IntRange(min = 1, max = 300) int baseline,
            @ForAll @IntRange(min = 1, max = 300) int candidate,
            @ForAll @IntRange(min = 1000, max = 100_000_000) int candidateSessions) {
        assertThat(ratio(new Split(1e6, baseline, candidateSessions, candidate)).estimate())
                .isCloseTo(1e6 / candidateSessions * candidate / baseline, withinPercentage(0.001));
    }

    @Property(seed = "3", tries = 200)
    void anyCountsGiveOrderedFigures_whichAgreeWithTheTests(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        int most = random.nextBoolean() ? 2 : 100_000;
        List<Split> splits = Stream.generate(() -> new Split(
                        most * Math.pow(100, random.nextDouble()),
                        random.nextInt(most),
                        most * Math.pow(100, random.nextDouble()),
                        random.nextInt(most)))
                .limit(1 + random.nextInt(12))
                .toList();
        var ratio = new RateRatio(splits, 1 + 20 * Math.pow(random.nextDouble(), 4), Math.log(1.2));
        Double high = ratio.high(0.05);

        assertThat(ratio.surelyAbove(1, 0.01)).isEqualTo(ratio.low(0.01) > 1);
        assertThat(ratio.surelyBelow(1.2, 0.05)).isEqualTo(high != null && high < 1.2);
        if (ratio.estimate() != null) {
            assertThat(ratio.estimate()).isBetween(ratio.low(0.01), high == null ? Double.MAX_VALUE : high);
        }
    }

    @Test
    void aSideWithoutDeathsLeavesOneBound() {
        RateRatio better = ratio(new Split(1000, 30, 1000, 0));
        RateRatio worse = ratio(new Split(1000, 0, 1000, 30));

        assertThat(better.estimate()).isZero();
        assertThat(better.low(0.01)).isZero();
        assertThat(better.high(0.05)).isBetween(0.13, 0.4);
        assertThat(worse.estimate()).isNull();
        assertThat(worse.low(0.01)).isBetween(3.0, 7.0);
        assertThat(worse.high(0.05)).isNull();
    }

    private static double chanceOfEver(double share, double trueRatio, Predicate<RateRatio> decides) {
        int deaths = 300;
        double candidateDies = trueRatio * share / (trueRatio * share + 1 - share);
        // By the candidate's deaths so far, the chance of being there and still undecided.
        double[] undecided = new double[deaths + 1];
        undecided[0] = 1;
        double decided = 0;
        for (int died = 1; died <= deaths; died++) {
            for (int own = died; own >= 0; own--) {
                undecided[own] =
                        undecided[own] * (1 - candidateDies) + (own == 0 ? 0 : undecided[own - 1] * candidateDies);
                if (undecided[own] > 1e-12
                        && decides.test(ratio(new Split(MANY * (1 - share), died - own, MANY * share, own)))) {
                    decided += undecided[own];
                    undecided[own] = 0;
                }
            }
        }
        return decided;
    }

    private static RateRatio ratio(Split split) {
        return new RateRatio(List.of(split), 1, Math.log(1.2));
    }
}
