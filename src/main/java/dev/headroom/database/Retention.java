package dev.headroom.database;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How long data is kept.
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

    /** The start of the oldest day of raw data. */
    public Instant rawStart(Instant now) {
        return now.minusMillis(rawMillis()).truncatedTo(ChronoUnit.DAYS);
    }

    /** The start of the oldest month of rollups. */
    public Instant rollupStart(Instant now) {
        return LocalDate.ofInstant(now, ZoneOffset.UTC)
                .minusMonths(rollupMonths)
                .withDayOfMonth(1)
                .atStartOfDay()
                .toInstant(ZoneOffset.UTC);
    }
}
