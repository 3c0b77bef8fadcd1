package dev.headroom.database;

import java.util.concurrent.TimeUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How long data is to be kept. What may be deleted now is for {@link Cutoffs} to say.
 *
 * @param rawDays snapshots, GC events, exits and ordinary sessions
 * @param rollupMonths rollups, OOMs, leaks and the sessions that had them
 */
@ConfigurationProperties("headroom.retention")
public record Retention(
        @DefaultValue("30") int rawDays, @DefaultValue("13") int rollupMonths) {
    public Retention {
        if (rawDays < 1 || rollupMonths * 28L < rawDays) {
            throw new IllegalArgumentException(
                    "headroom.retention.raw-days must be at least 1, and at most 28 times rollup-months");
        }
    }

    public long rawMillis() {
        return TimeUnit.DAYS.toMillis(rawDays);
    }
}
