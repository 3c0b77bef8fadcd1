package dev.headroom.incidents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class HourlyTollTest {
    @Property(seed = "1", tries = 200)
    void aStepIsFoundToTheHour(
            @ForAll @IntRange(min = 24, max = 99) int from,
            @ForAll @IntRange(min = 1, max = 100) int length,
            @ForAll @IntRange(min = 2, max = 500) int ratio) {
        double[] expected = new double[200];
        Arrays.setAll(expected, hour -> 1 + hour % 24);
        var stretch = new Stretch(from, from + length);
        double[] deaths = new double[200];
        Arrays.setAll(deaths, hour -> expected[hour] * (stretch.contains(hour) ? ratio : 1));
        var hourly = new HourlyToll(deaths, expected);

        assertThat(hourly.strongestRise(hourly, 24).stretch()).isEqualTo(stretch);
    }

    @Property(seed = "1", tries = 200)
    void theEvidenceOfARiseApproachesThatOfAnExactExpectationFromBelow(
            @ForAll @IntRange(min = 0, max = 500) int deaths, @ForAll @IntRange(min = 1, max = 100) int expected) {
        var toll = new Toll(deaths, expected);

        assertThat(toll.evidenceOfRiseOver(new Toll(10, 10))).isBetween(0.0, toll.evidenceOfExcess());
        assertThat(toll.evidenceOfRiseOver(new Toll(1e9, 1e9))).isCloseTo(toll.evidenceOfExcess(), within(0.01));
    }
}
