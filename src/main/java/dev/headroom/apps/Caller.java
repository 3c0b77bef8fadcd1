package dev.headroom.apps;

import dev.headroom.http.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Whoever a credential stands for.
 *
 * @param app the app of an ingest key
 */
public record Caller(Role role, @Nullable App app) {
    /** What a credential may do. */
    public enum Role {
        INGEST,
        READ,
        ADMIN
    }

    /** The app that this caller writes to. */
    public App ingestApp() {
        if (app == null) {
            throw new Refusal(HttpStatus.FORBIDDEN, "This call takes an app's ingest key, not a read or admin token.");
        }
        return app;
    }
}
