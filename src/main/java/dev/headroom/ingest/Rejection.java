package dev.headroom.ingest;

import com.fasterxml.jackson.annotation.JsonIgnore;

/** An event that was left out of its batch. */
public record Rejection(
        String path, String reason, @JsonIgnore Kind kind) {
    /** The few causes that metrics count by. */
    public enum Kind {
        INVALID,
        TOO_LONG,
        TOO_OLD,
        IN_FUTURE,
        UNREADABLE
    }
}
