package dev.headroom.apps;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An ingest key or a token.
 *
 * @param role of a token for one app
 * @param secret given once, in the answer that creates it
 */
public record Credential(
        UUID id,
        @Nullable String name,
        @Nullable Role role,
        String lastFour,
        Instant createdAt,
        @Nullable String secret) {}
