package dev.headroom.ooms;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.telemetry.OomKind;
import org.jspecify.annotations.Nullable;

/**
 * Which OOMs a cell of a recap holds. Without a stack's signature it is a group. With one and no screen it is a group
 * too, and with both it is that group's part on one screen, where an empty one stands for none.
 */
record OomTopic(
        OomKind kind,
        @Nullable String stackSignature,
        @Nullable String screen) {
    static OomTopic parse(String text) {
        String[] parts = text.split("\n", 3);
        return new OomTopic(
                OomKind.of(parts[0]), parts[1].isEmpty() ? null : parts[1], parts.length > 2 ? parts[2] : null);
    }

    /** It ends the id that {@link OomQueries} gives the same group. */
    String text() {
        return kind + "\n" + requireNonNullElse(stackSignature, "") + (screen == null ? "" : "\n" + screen);
    }

    boolean isGroup() {
        return stackSignature == null || screen == null;
    }
}
