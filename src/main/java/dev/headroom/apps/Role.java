package dev.headroom.apps;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a caller may do with an app. Each role includes those before it. */
public enum Role {
    /** Reads reports and metrics. */
    VIEWER,
    /** Uploads mappings, logs and dumps, and triages. */
    MAINTAINER,
    /** Manages keys, tokens, webhooks and settings, and deletes. */
    ADMIN;

    public static Optional<Role> named(@Nullable String name) {
        return Stream.of(values()).filter(role -> role.toString().equals(name)).findAny();
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
