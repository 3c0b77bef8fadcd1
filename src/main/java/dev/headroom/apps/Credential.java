package dev.headroom.apps;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An ingest key or a read token.
 *
 * @param secret given once, in the answer that creates it
 */
public record Credential(
        UUID id,
        @Nullable String name,
        String lastFour,
        Instant createdAt,
        @Nullable String secret) {}
