package dev.headroom.triage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.statistics.distribution.BinomialDistribution;

class FixEvidenceTest {
    @Property(seed = "1", tries = 200)
    void atTheBoundSoFewReportsHaveAChanceOfFivePercent(
            @ForAll @IntRange(max = 300) int found, @ForAll @IntRange(min = 1, max = 1_000_000) int clean) {
        double bound = FixEvidence.upperBound(found, found + clean);

        assertThat(BinomialDistribution.of(found + clean, bound).cumulativeProbability(found))
                .isCloseTo(0.05, within(1e-6));
    }
}
