package dev.headroom.metrics;

import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Collects gauges as lines of Prometheus's text format. {@link #with} gives a view that adds labels. A registry would
 * do the same, but at a kilobyte of heap for each of several hundred thousand series.
 */
final class Scrape {
    /** A metric's name, and what its HELP line says. */
    record Metric(String name, String help) {
        String header() {
            return "# HELP %1$s %2$s\n# TYPE %1$s gauge\n".formatted(name, help);
        }
    }

    private record Family(Metric metric, SortedMap<String, Double> valuesByLabels) {}

    /** By the name as it was given. All views share it. */
    private final Map<String, Family> families;

    private final String prefix;
    private final Tags labels;
    private @Nullable String labelText;

    Scrape() {
        this(new HashMap<>(), "headroom.", Tags.empty());
    }

    private Scrape(Map<String, Family> families, String prefix, Tags labels) {
        this.families = families;
        this.prefix = prefix;
        this.labels = labels;
    }

    /** With more labels, as names and values. */
    Scrape with(String... more) {
        return new Scrape(families, prefix, labels.and(more));
    }

    /** The figures per version have names of their own, so that no sum doubles. */
    Scrape ofVersion(String version) {
        return new Scrape(families, prefix + "version.", labels.and("app_version", version));
    }

    Scrape of(Group<?> group) {
        Scrape ofClass = with("device_class", group.value(Dimension.DEVICE_CLASS));
        return group.key().dimensions().contains(Dimension.APP_VERSION)
                ? ofClass.ofVersion(group.value(Dimension.APP_VERSION))
                : ofClass;
    }

    /** A figure without data is left out. The name's parts are joined by dots. */
    void gauge(String name, String help, @Nullable Number value) {
        if (value != null) {
            families.computeIfAbsent(
                            prefix + name,
                            full -> new Family(new Metric(full.replace('.', '_'), help), new TreeMap<>()))
                    .valuesByLabels
                    .put(labelText(), value.doubleValue());
        }
    }

    /** Each metric's series, a line each. */
    Map<Metric, String> lines() {
        Map<Metric, String> lines = new HashMap<>();
        for (Family family : families.values()) {
            var text = new StringBuilder();
            family.valuesByLabels.forEach((ofSeries, value) -> text.append(family.metric.name)
                    .append(ofSeries)
                    .append(' ')
                    .append(value)
                    .append('\n'));
            lines.put(family.metric, text.toString());
        }
        return lines;
    }

    private String labelText() {
        if (labelText == null) {
            labelText = labels.stream()
                    .map(label -> label.getKey() + "=\"" + LabelValues.escaped(label.getValue()) + "\"")
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return labelText;
    }
}
