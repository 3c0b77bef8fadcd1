package dev.headroom.reports;

import dev.headroom.rollup.Buckets;
import dev.headroom.rollup.Tally;
import org.jspecify.annotations.Nullable;

/** Percentiles of utilization. All are missing where there is nothing to rank. */
public record Utilization(
        @Nullable Double p50,
        @Nullable Double p90,
        @Nullable Double p95,
        @Nullable Double p99,
        @Nullable Double shareOver80) {
    static Utilization of(Tally histogram) {
        long total = histogram.total();
        if (total == 0) {
            return new Utilization(null, null, null, null, null);
        }
        int[] buckets = histogram.percentiles(50, 90, 95, 99);
        return new Utilization(
                Buckets.utilization(buckets[0]),
                Buckets.utilization(buckets[1]),
                Buckets.utilization(buckets[2]),
                Buckets.utilization(buckets[3]),
                (double) histogram.countOver(Buckets.ofUtilization(80, 100)) / total);
    }
}
