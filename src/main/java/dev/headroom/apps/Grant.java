package dev.headroom.apps;

import org.jspecify.annotations.Nullable;

/**
 * A role in one app, or in all.
 *
 * @param app the app's id, or null for all apps and the service itself
 */
public record Grant(Role role, @Nullable String app) {
    boolean covers(Role needed, @Nullable String neededIn) {
        return role.compareTo(needed) >= 0 && (app == null || app.equals(neededIn));
    }
}
