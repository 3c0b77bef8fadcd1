package dev.headroom.ingest;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Why one event can't be stored. Its door knows the path, and makes a {@link Rejection} of the two. */
public final class BadEvent extends RuntimeException {
    private final Rejection.Kind kind;

    public BadEvent(Rejection.Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
    }

    public static BadEvent invalid(String reason) {
        return new BadEvent(Rejection.Kind.INVALID, reason);
    }

    /** The value of a field that an event can't do without. */
    public static <T> T required(@Nullable T value, String field) {
        if (value == null) {
            throw invalid(field + " is required.");
        }
        return value;
    }

    public Rejection at(String path) {
        return new Rejection(path, requireNonNull(getMessage()), kind);
    }
}
