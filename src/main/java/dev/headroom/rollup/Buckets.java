package dev.headroom.rollup;

/**
 * The two histogram scales. Buckets include their upper edge, and 80% and 16 ms are edges, so the counts over those
 * marks are exact. Stored data depends on both scales.
 */
public final class Buckets {
    private static final int UTILIZATION_STEPS = 500;
    /** Holds all that is over 16 times the limit, which only batches that disagree on their session's limit can be. */
    private static final int TOP_UTILIZATION = 16 * UTILIZATION_STEPS + 1;

    /** 64 buckets to each doubling put every value within 0.8% of its bucket's middle. */
    private static final int PRECISION_BITS = 6;

    private Buckets() {}

    public static int ofUtilization(long usedBytes, long limitBytes) {
        return (int) Math.min((usedBytes * UTILIZATION_STEPS + limitBytes - 1) / limitBytes, TOP_UTILIZATION);
    }

    /** The bucket's upper edge: less than 0.002 above any value in it. */
    public static double utilization(int bucket) {
        return (double) bucket / UTILIZATION_STEPS;
    }

    /** For times and bytes. Values up to 128 are exact. */
    public static int ofAmount(long amount) {
        if (amount == 0) {
            return 0;
        }
        int shift = Math.max(0, 63 - PRECISION_BITS - Long.numberOfLeadingZeros(amount - 1));
        return (shift << PRECISION_BITS) + (int) ((amount - 1) >> shift) + 1;
    }

    /** The bucket's middle. */
    public static long amount(int bucket) {
        int shift = Math.max(0, ((bucket - 1) >> PRECISION_BITS) - 1);
        long steps = bucket - 1 - ((long) shift << PRECISION_BITS);
        return (steps << shift) + 1 + ((1L << shift) >> 1);
    }
}
