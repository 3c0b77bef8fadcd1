package dev.headroom.ingest;

import dev.headroom.database.Pool;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How ingest is paced, on each replica.
 *
 * @param batchesPerSecond the rate limit of an app that has none of its own
 * @param writers transactions at once, beside the spare one for quiet apps; 0 to go by the cores and by the load
 */
@ConfigurationProperties("headroom.ingest")
record IngestSettings(
        @DefaultValue("30000") int batchesPerSecond,
        @DefaultValue("0") int writers) {
    IngestSettings {
        if (batchesPerSecond < 1 || writers < 0 || writers > Pool.MOST_WRITERS) {
            throw new IllegalArgumentException(
                    "headroom.ingest.batches-per-second must be at least 1, and writers from 0 to "
                            + Pool.MOST_WRITERS);
        }
    }

    int mostCommits() {
        return writers > 0 ? writers : 2 + 2 * usualCommits();
    }

    int usualCommits() {
        return writers > 0
                ? writers
                : Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 4));
    }
}
