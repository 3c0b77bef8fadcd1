package dev.headroom.texts;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * How much an app may store beside its figures.
 *
 * @param dailyBudget for new stacks, leak traces, long messages and exit descriptions, in a UTC day over all replicas
 */
@ConfigurationProperties("headroom.text")
record TextSettings(@DefaultValue("1GB") DataSize dailyBudget) {
    TextSettings {
        if (dailyBudget.toKilobytes() < 1) {
            throw new IllegalArgumentException("headroom.text.daily-budget must be at least 1KB");
        }
    }
}
