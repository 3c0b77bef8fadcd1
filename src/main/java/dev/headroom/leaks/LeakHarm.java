package dev.headroom.leaks;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How much a leak matters, by its reach and its size together: the share of analyses that find it, times what it
 * retains. That is the memory which it costs the average analysed heap.
 */
public enum LeakHarm {
    HIGH,
    MEDIUM,
    LOW;

    /** For a leak whose traces give no size. An activity with a few views retains about this. */
    static final long ASSUMED_BYTES = 256 << 10;

    private static final long HIGH_FROM = 512 << 10;
    private static final long MEDIUM_FROM = 50 << 10;

    public static long bytes(double share, @Nullable Long retainedBytes) {
        return Math.round(share * requireNonNullElse(retainedBytes, ASSUMED_BYTES));
    }

    public static LeakHarm of(long harmBytes) {
        if (harmBytes >= HIGH_FROM) {
            return HIGH;
        }
        return harmBytes >= MEDIUM_FROM ? MEDIUM : LOW;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
