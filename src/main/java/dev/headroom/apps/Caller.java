package dev.headroom.apps;

import dev.headroom.http.Refusal;
import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Whoever a credential stands for.
 *
 * @param name tells it from other callers, and is no secret
 * @param app the app of an ingest key
 */
public record Caller(String name, Role role, @Nullable App app) implements Principal {
    /** What a credential may do. */
    public enum Role {
        INGEST,
        READ,
        ADMIN
    }

    @Override
    public String getName() {
        return name;
    }

    /** The app that this caller writes to. */
    public App ingestApp() {
        if (app == null) {
            throw new Refusal(HttpStatus.FORBIDDEN, "This call takes an app's ingest key, not a read or admin token.");
        }
        return app;
    }
}
