package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;

class PeakRatioTest {
    private PeakSample peaks = new PeakSample();

    @Property(seed = "1", tries = 30)
    void findsTheFactorByWhichPeaksWereScaled_whateverTheMixOfClasses(
            @ForAll @DoubleRange(min = 0.2, max = 5) double factor) {
        peaks = new PeakSample();
        add("192M", 0, Side.BASELINE, 600, i -> i, i -> 1_000_000 + i % 200 * 5000L);
        add("192M", 0, Side.CANDIDATE, 200, i -> i, i -> (long) (factor * (1_000_000 + i % 200 * 5000)));
        add("512M", 0, Side.BASELINE, 200, i -> 1000 + i, i -> 3_000_000 + i % 200 * 5000L);
        add("512M", 0, Side.CANDIDATE, 600, i -> 1000 + i, i -> (long) (factor * (3_000_000 + i % 200 * 5000)));

        assertThat(ratio().estimate()).isCloseTo(factor, withinPercentage(0.5));
        assertThat(factor).isBetween(ratio().low(0.01), ratio().high(0.05));
    }

    @Test
    void equalPeaksAreEqual_andAllOfThemHigherIsWorse() {
        add("256M", 0, Side.BASELINE, 100, i -> i, i -> 100);
        add("256M", 0, Side.CANDIDATE, 100, i -> i, i -> 100);
        assertThat(ratio().estimate()).isEqualTo(1);
        assertThat(check().verdict()).isEqualTo(Verdict.PASS);

        peaks = new PeakSample();
        add("256M", 0, Side.BASELINE, 100, i -> i, i -> 100);
        add("256M", 0, Side.CANDIDATE, 100, i -> i, i -> 125);
        assertThat(ratio().estimate()).isEqualTo(1.25);
        assertThat(check().verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void oneHeavyUserIsOneWitness() {
        for (int day = 0; day < 7; day++) {
            add("256M", day, Side.BASELINE, 1000, i -> i, i -> 100 + i % 50);
            add("256M", day, Side.CANDIDATE, 5, i -> 0, i -> 250);
        }

        assertThat(check().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(check().looksWorse()).isTrue();
    }

    @Test
    void aCrashLoopWithLowPeaksHidesNoRise() {
        add("256M", 0, Side.BASELINE, 300, i -> i, i -> 100 + i % 50);
        add("256M", 0, Side.CANDIDATE, 300, i -> i, i -> 130 + i % 65);
        add("256M", 0, Side.CANDIDATE, 3000, i -> -1, i -> 10);

        assertThat(check().verdict()).isEqualTo(Verdict.FAIL);
        assertThat(ratio().estimate()).isCloseTo(1.3, withinPercentage(2));
    }

    /** An interval for independent sessions would be far too narrow here. */
    @Test
    void theIntervalHoldsWhereEachInstallAlwaysPeaksAlike() {
        var random = new SplittableRandom(1);
        int missed = 0;
        for (int run = 0; run < 100; run++) {
            peaks = new PeakSample();
            long[] habits = random.longs(100, 100, 10_000).toArray();
            for (int day = 0; day < 7; day++) {
                add("256M", day, Side.BASELINE, 250, i -> i % 50, i -> habits[i % 50]);
                add("256M", day, Side.CANDIDATE, 250, i -> 50 + i % 50, i -> habits[50 + i % 50]);
            }
            Ratio ratio = ratio();
            missed += ratio.surelyAbove(1, Check.WRONG_FAIL) || ratio.surelyBelow(1, Check.WRONG_PASS) ? 1 : 0;
        }
        assertThat(missed).isLessThanOrEqualTo(6);
    }

    private Ratio ratio() {
        var table = new PeakTable(peaks, true);
        return table.ratio(table.deviceClasses(), Thresholds.DEFAULT);
    }

    private Check check() {
        return new Check(CheckName.HEAP_PEAK, new PeakTable(peaks, true), Thresholds.DEFAULT);
    }

    private void add(
            String deviceClass, int day, Side side, int sessions, IntUnaryOperator install, IntToLongFunction bytes) {
        var stratum = new Stratum(deviceClass, "main", "sdk", "true");
        for (int i = 0; i < sessions; i++) {
            peaks.cell(stratum, day, side).add(install.applyAsInt(i), bytes.applyAsLong(i));
        }
    }
}
