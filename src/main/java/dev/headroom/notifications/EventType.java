package dev.headroom.notifications;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.Locale;

/** What a message is about. Stored and sent in lower case. */
enum EventType {
    /** An incident counts as going on for six hours after its last deaths, so a return after this long is another. */
    INCIDENT(Duration.ofHours(6)),
    FAILING_RELEASE(Duration.ofDays(30)),
    NEW_OOM_CAUSE(Duration.ofDays(30)),
    REGRESSED_OOM_CAUSE(Duration.ofDays(30)),
    NEW_LEAK(Duration.ofDays(30)),
    REGRESSED_LEAK(Duration.ofDays(30)),
    /** A p90 that hovers at the threshold crosses it again and again. */
    PLAY_LIMIT(Duration.ofDays(7)),
    TEST(Duration.ZERO);

    /** How long an event must be gone before it is news again. */
    final Duration memory;

    EventType(Duration memory) {
        this.memory = memory;
    }

    boolean isRegression() {
        return this == REGRESSED_OOM_CAUSE || this == REGRESSED_LEAK;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
