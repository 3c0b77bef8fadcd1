package dev.headroom.leaks;

import java.util.Locale;

/** Where a group stands. Stored and shown in lower case. */
public enum LeakStatus {
    OPEN,
    RESOLVED,
    IGNORED,
    /** Resolved, then reported from a version that was first seen after that. Nobody sets it. */
    REGRESSED;

    static LeakStatus of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    public boolean needsAttention() {
        return this == OPEN || this == REGRESSED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
