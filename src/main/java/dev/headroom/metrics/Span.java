package dev.headroom.metrics;

import java.time.Duration;

/** The values of the {@code window} label. */
enum Span {
    HOUR("1h", 1),
    DAY("24h", 24),
    WEEK("7d", 7 * 24);

    final String label;
    final Duration length;

    Span(String label, int hours) {
        this.label = label;
        length = Duration.ofHours(hours);
    }
}
