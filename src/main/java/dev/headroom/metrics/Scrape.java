package dev.headroom.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.jspecify.annotations.Nullable;

/** The gauges of one scrape. Nothing carries over from the scrape before, so nothing is ever stale. */
final class Scrape {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    /** A figure without data is left out. */
    void gauge(String name, String help, Tags labels, @Nullable Number value) {
        if (value != null) {
            Gauge.builder("headroom." + name, () -> value)
                    .description(help)
                    .tags(labels)
                    .register(registry);
        }
    }

    byte[] text() {
        return registry.scrape().getBytes(UTF_8);
    }
}
