package dev.headroom.ingest;

import static java.util.Objects.requireNonNull;

/** Why one event can't be stored. Its door knows the path, and makes a {@link Rejection} of the two. */
final class BadEvent extends RuntimeException {
    private final Rejection.Kind kind;

    BadEvent(Rejection.Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
    }

    static BadEvent invalid(String reason) {
        return new BadEvent(Rejection.Kind.INVALID, reason);
    }

    Rejection at(String path) {
        return new Rejection(path, requireNonNull(getMessage()), kind);
    }
}
