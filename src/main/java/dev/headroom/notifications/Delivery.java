package dev.headroom.notifications;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How one message to one webhook has fared. With neither {@code deliveredAt} nor {@code nextAttemptAt}, it was given
 * up.
 *
 * @param id the message's
 * @param attempts those that have ended
 * @param error of the last attempt that failed
 */
record Delivery(
        UUID id,
        String type,
        String title,
        Instant createdAt,
        int attempts,
        @Nullable Instant deliveredAt,
        @Nullable Instant nextAttemptAt,
        @Nullable String error) {}
