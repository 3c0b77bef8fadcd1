package dev.headroom.discards;

import java.time.Instant;
import java.util.Locale;

/**
 * One reason for which an app's data was turned away.
 *
 * @param reason as it was last given. It can quote what a device sent
 * @param count the times since {@code firstAt}
 */
public record Discard(Kind kind, String reason, long count, Instant firstAt, Instant lastAt) {
    /** What was turned away. Stored and shown in lower case. */
    public enum Kind {
        /** A whole request. */
        REFUSED,
        /** A whole request, which its sender may repeat later. */
        RATE_LIMITED,
        /** One event of a batch that was otherwise stored. */
        REJECTED,
        /** A field or a record that Headroom does not know. */
        IGNORED,
        /** A stack, trace or message past the app's daily budget. */
        TEXT_DROPPED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Discard plus(Discard later) {
        return new Discard(kind, later.reason, count + later.count, firstAt, later.lastAt);
    }
}
