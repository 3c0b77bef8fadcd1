package dev.headroom.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LabelValuesTest {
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
