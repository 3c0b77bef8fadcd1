package dev.headroom.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.jspecify.annotations.Nullable;

/**
 * The gauges of one scrape, or a part of them that shares labels. Nothing carries over from the scrape before, so
 * nothing is ever stale.
 */
record Scrape(PrometheusMeterRegistry registry, String prefix, Tags labels) {
    Scrape() {
        this(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT), "headroom.", Tags.empty());
    }

    /** With more labels, as names and values. */
    Scrape with(String... more) {
        return new Scrape(registry, prefix, labels.and(more));
    }

    /** The figures per version have names of their own, so that no sum doubles. */
    Scrape ofVersion(String version) {
        return new Scrape(registry, prefix + "version.", labels.and("app_version", version));
    }

    Scrape of(Group<?> group) {
        Scrape ofClass = with("device_class", group.value(Dimension.DEVICE_CLASS));
        return group.key().dimensions().contains(Dimension.APP_VERSION)
                ? ofClass.ofVersion(group.value(Dimension.APP_VERSION))
                : ofClass;
    }

    /** A figure without data is left out. */
    void gauge(String name, String help, @Nullable Number value) {
        if (value != null) {
            Gauge.builder(prefix + name, () -> value)
                    .description(help)
                    .tags(labels)
                    .register(registry);
        }
    }

    byte[] text() {
        return registry.scrape().getBytes(UTF_8);
    }
}
