package dev.headroom.apps;

import com.fasterxml.jackson.annotation.JsonIgnore;
import org.jspecify.annotations.Nullable;

/**
 * An app that posts telemetry. A controller that takes one gets the app that {@code {app}} in its path names.
 *
 * @param number what the large tables store in place of the id
 * @param batchesPerSecond its own rate limit, or null for the default
 */
public record App(
        String id, @JsonIgnore int number, @Nullable Integer batchesPerSecond) {}
