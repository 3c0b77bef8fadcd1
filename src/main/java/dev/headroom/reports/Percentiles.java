package dev.headroom.reports;

import dev.headroom.rollup.Buckets;
import dev.headroom.rollup.Tally;
import org.jspecify.annotations.Nullable;

/** Percentiles of times or bytes, and how many values they rank. */
public record Percentiles(long count, long p50, long p90, long p95, long p99) {
    static @Nullable Percentiles of(Tally histogram) {
        long total = histogram.total();
        if (total == 0) {
            return null;
        }
        int[] buckets = histogram.percentiles(50, 90, 95, 99);
        return new Percentiles(
                total,
                Buckets.amount(buckets[0]),
                Buckets.amount(buckets[1]),
                Buckets.amount(buckets[2]),
                Buckets.amount(buckets[3]));
    }
}
