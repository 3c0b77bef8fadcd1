package dev.headroom.notifications;

import java.time.Instant;
import java.util.UUID;

/**
 * Where an app's messages go.
 *
 * @param publicUrl where people open Headroom, and so where the messages' links lead
 */
record Webhook(
        UUID id,
        ReceiverAddress address,
        WebhookFormat format,
        SigningSecret secret,
        String publicUrl,
        Instant createdAt) {}
