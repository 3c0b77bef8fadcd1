package dev.headroom.dumps;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * What dumps may cost.
 *
 * @param queueLimit the bytes that one app may have waiting, as sent, over all replicas
 * @param dailyLimit the bytes of results that one app may add within 24 hours
 * @param workers analyses at once on this replica; 0 leaves them to the others
 * @param analysisHeap the Java heap of each analysis
 */
@ConfigurationProperties("headroom.dumps")
record DumpSettings(
        @DefaultValue("4GB") DataSize queueLimit,
        @DefaultValue("512MB") DataSize dailyLimit,
        @DefaultValue("1") int workers,
        @DefaultValue("1GB") DataSize analysisHeap,
        @DefaultValue("10m") Duration analysisTimeout) {

    DumpSettings {
        if (queueLimit.toMegabytes() < 1
                || dailyLimit.toMegabytes() < 1
                || workers < 0
                || analysisHeap.toMegabytes() < 16
                || analysisTimeout.toSeconds() < 1) {
            throw new IllegalArgumentException(
                    "headroom.dumps.queue-limit and daily-limit must be at least 1MB, workers at least 0, analysis-heap at least 16MB, and analysis-timeout at least 1s");
        }
    }
}
