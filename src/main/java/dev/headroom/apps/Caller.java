package dev.headroom.apps;

import dev.headroom.http.Refusal;
import java.security.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Whoever a credential stands for. A controller gets it as an {@code @AuthenticationPrincipal}.
 *
 * @param id tells it from other callers, and is no secret
 * @param label what people know it by: a token's name, or a person's
 * @param app the app of an ingest key, which has no grants
 */
public record Caller(
        String id,
        @Nullable String label,
        List<Grant> grants,
        @Nullable App app) implements Principal {

    @Override
    public String getName() {
        return id;
    }

    /** Whether it has at least this role in the app or, without an app, in all. The app need not exist. */
    public boolean has(Role role, @Nullable String appId) {
        return grants.stream().anyMatch(grant -> grant.covers(role, appId));
    }

    public boolean sees(String appId) {
        return has(Role.VIEWER, appId);
    }

    /** The app that this caller writes to. */
    public App ingestApp() {
        if (app == null) {
            throw new Refusal(HttpStatus.FORBIDDEN, "This call takes an app's ingest key, not a token.");
        }
        return app;
    }
}
