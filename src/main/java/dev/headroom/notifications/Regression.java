package dev.headroom.notifications;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A leak or a cause of OOMs that someone resolved, and that a version with the fix has reported. */
record Regression(
        String signature,
        @Nullable Instant resolvedAt,
        @Nullable String version,
        @Nullable String ticket) {
    /**
     * @param harm a sentence on what it does
     * @param page the one that lists its kind
     */
    Event event(String title, String harm, String page) {
        return new Event(
                // Each time that it is resolved, it can regress anew.
                signature + " " + resolvedAt,
                List.of(),
                title,
                "%s It was resolved, and came back in %s.%s"
                        .formatted(harm, version, ticket == null ? "" : " Its ticket is " + ticket),
                page + "/" + signature);
    }
}
