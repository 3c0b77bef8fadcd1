package dev.headroom.triage;

import java.util.Locale;

/** Where a problem stands. Stored and shown in lower case. */
public enum TriageStatus {
    OPEN,
    RESOLVED,
    IGNORED,
    /** Resolved, and yet reported by a version that should have the fix. Nobody sets it. */
    REGRESSED;

    static TriageStatus of(String label) {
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
