package dev.headroom.causes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.causes.DeathSample.VersionAndClass;
import dev.headroom.dumps.Death;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DeathSampleTest {
    private static final Map<VersionAndClass, Long> OOMS =
            Map.of(new VersionAndClass("bad", "256M"), 9000L, new VersionAndClass("good", "256M"), 1000L);

    @Test
    void theIntervalIsClopperAndPearsons() {
        Proportion sevenOfTen = Proportion.of(0.7, 10);

        assertThat(sevenOfTen.low()).isCloseTo(0.3475, within(1e-4));
        assertThat(sevenOfTen.high()).isCloseTo(0.9333, within(1e-4));
    }

    @Property(tries = 100, seed = "1")
    void theIntervalHoldsItsShare(
            @ForAll @IntRange(max = 300) int hits, @ForAll @IntRange(min = 1, max = 300) int misses) {
        for (double share : List.of((double) hits / (hits + misses), (double) misses / (hits + misses))) {
            Proportion found = Proportion.of(share, (hits + misses) * 0.7);
            assertThat(List.of(0.0, found.low(), share, found.high(), 1.0)).isSorted();
        }
    }

    /** A cause of 80% of one version's deaths and 10% of the other's has 73% of all, and about 45% of the graphs. */
    @Test
    void theImpliedShareCoversTheTruthThoughTheQuotaEvensOutTheVersions() {
        var random = new Random(1);
        long covered = IntStream.range(0, 200)
                .filter(run -> {
                    List<Death> deaths = new ArrayList<>();
                    for (int i = 0; i < 48; i++) {
                        deaths.add(death("bad", random.nextDouble() < 0.8));
                        deaths.add(death("good", random.nextDouble() < 0.1));
                    }
                    Proportion part = new DeathSample(deaths, OOMS)
                            .shareOfOoms(deaths.stream()
                                    .filter(death -> death.signature() != null)
                                    .toList())
                            .orElseThrow();
                    return part.low() < 0.73 && 0.73 < part.high() && part.high() - part.low() < 0.3;
                })
                .count();

        assertThat(covered).isGreaterThanOrEqualTo(190);
    }

    @Test
    void aClassWithoutGraphsIsTakenToBeLikeTheRestOfItsVersion() {
        Map<VersionAndClass, Long> ooms = new HashMap<>(OOMS);
        ooms.put(new VersionAndClass("good", "192M"), 10_000L);
        Death ofTheCause = death("bad", true);

        var sample = new DeathSample(List.of(ofTheCause, death("good", false)), ooms);

        assertThat(sample.shareOfOoms(List.of(ofTheCause)).orElseThrow().share())
                .isCloseTo(0.45, within(1e-9));
    }

    private static Death death(String version, boolean ofTheCause) {
        String signature = ofTheCause ? "cause" : null;
        return new Death(
                new UUID(0, 0), Instant.EPOCH, version, "256M", null, null, null, false, false, signature, 1, null, 1);
    }
}
