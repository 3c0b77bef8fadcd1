package dev.headroom.rollup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DistinctSketchTest {
    @Property(tries = 30, seed = "14")
    void partsThatOverlapMergeToWithinTwoPercent(
            @ForAll int fleet,
            @ForAll @IntRange(min = 1, max = 100_000) int installs,
            @ForAll @IntRange(min = 1, max = 30) int parts) {
        var merged = new Tally();
        for (int part = 0; part < parts; part++) {
            int from = installs * part / parts;
            merged.addAll(stored(fleet, from, Math.min(installs, from + 2 * installs / parts + 1)), 1);
        }

        assertThat(merged.distinct()).isCloseTo(installs, withinPercentage(2));
    }

    @Test
    void aSmallCountIsExact_andTakesAFewBytesAValue() {
        var merged = new Tally();
        merged.addAll(stored(1, 0, 700), 1);
        merged.addAll(stored(1, 300, 1000), 1);

        assertThat(merged.distinct()).isEqualTo(1000);
        assertThat(stored(1, 0, 1000)).hasSizeLessThan(4000);
        assertThat(stored(1, 0, 200_000)).hasSizeLessThan(33_000);
    }

    private static byte[] stored(int fleet, int from, int to) {
        var tally = new Tally();
        IntStream.range(from, to).forEach(install -> tally.addDistinct(fleet + "-" + install));
        return Encoding.bytes(tally::writeTo);
    }
}
