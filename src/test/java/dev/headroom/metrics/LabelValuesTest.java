package dev.headroom.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LabelValuesTest {
    @Property(tries = 300, seed = "12")
    void longValuesAreCutWithoutBecomingEqual(@ForAll @IntRange(min = 90, max = 110) int pairs, @ForAll boolean odd) {
        String start = (odd ? "a" : "") + "\uD83D\uDE00".repeat(pairs);
        List<String> values = List.of(start + "x", start + "y", start + "x".repeat(300_000));

        for (String value : values) {
            String cut = LabelValues.cut(value);
            assertThat(cut).hasSizeLessThan(LabelValues.LONGEST + 20).isEqualTo(new String(cut.getBytes(UTF_8), UTF_8));
            assertThat(cut.equals(value) || !LabelValues.cut(cut).equals(cut)).isTrue();
        }
        assertThat(values).map(LabelValues::cut).doesNotHaveDuplicates();
    }

    @Test
    void aSmallRolloutGetsSeriesBeforeLargerOldVersions() {
        Map<String, Long> day = new HashMap<>(Map.of("rollout", 20L));
        Map<String, Long> week = new HashMap<>(Map.of("rollout", 30L));
        for (long i = 1; i <= 9; i++) {
            day.put("old" + i, 100 * i);
            week.put("old" + i, 700 * i);
        }
        assertThat(LabelValues.versions(day, week)).containsExactly("old9", "old8", "old7", "old6", "old5", "rollout");
    }
}
