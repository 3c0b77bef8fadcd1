package dev.headroom.telemetry;

import java.util.Locale;

/** What ran out. Stored and shown in lower case. */
public enum OomKind {
    HEAP_EXHAUSTED,
    LARGE_ALLOCATION,
    FRAGMENTATION,
    THREAD,
    FILE_DESCRIPTOR,
    BITMAP,
    DIRECT_BUFFER,
    METASPACE,
    NATIVE,
    UNKNOWN;

    public static OomKind of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    /**
     * Whether the stack names the culprit. In a full heap, the line that failed is a bystander. Where the kind
     * is unknown, the stack is all that tells one bug from another.
     */
    public boolean stackIsToBlame() {
        return this == LARGE_ALLOCATION || this == THREAD || this == BITMAP || this == UNKNOWN;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
