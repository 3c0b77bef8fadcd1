package dev.headroom.http;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What a report may cost.
 *
 * @param timeout how long one may wait for its turn, then run, and then take to be sent
 */
@ConfigurationProperties("headroom.reports")
public record ReportSettings(@DefaultValue("30s") Duration timeout) {
    public ReportSettings {
        if (timeout.toSeconds() < 1) {
            throw new IllegalArgumentException("headroom.reports.timeout must be at least 1s");
        }
    }
}
