package dev.headroom.rollup;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A histogram's counts, in pages that exist once used. Values cluster, so this is small, and needs no hash or sort. */
final class BucketCounts {
    private static final int PAGE_BITS = 5;
    private static final int PAGE = 1 << PAGE_BITS;
    private static final long[][] NONE = {};

    private long[] @Nullable [] pages = NONE;
    private int usedPages;

    long get(int bucket) {
        long[] page = pages[bucket >> PAGE_BITS];
        return page == null ? 0 : page[bucket % PAGE];
    }

    void add(int bucket, long count) {
        page(bucket >> PAGE_BITS)[bucket % PAGE] += count;
    }

    void add(BucketCounts other, int sign) {
        for (int number = other.pages.length - 1; number >= 0; number--) {
            long[] theirs = other.pages[number];
            if (theirs != null) {
                long[] ours = page(number);
                for (int i = 0; i < PAGE; i++) {
                    ours[i] += sign * theirs[i];
                }
            }
        }
    }

    /** The first bucket past this one whose count is not zero, or -1. */
    int after(int bucket) {
        int i = (bucket + 1) % PAGE;
        for (int number = (bucket + 1) >> PAGE_BITS; number < pages.length; number++, i = 0) {
            for (long[] page = pages[number]; page != null && i < PAGE; i++) {
                if (page[i] != 0) {
                    return number * PAGE + i;
                }
            }
        }
        return -1;
    }

    /** Roughly. */
    int bytes() {
        return usedPages * PAGE * Long.BYTES + pages.length * Integer.BYTES;
    }

    private long[] page(int number) {
        if (number >= pages.length) {
            pages = Arrays.copyOf(pages, number + 8);
        }
        long[] page = pages[number];
        if (page == null) {
            page = new long[PAGE];
            pages[number] = page;
            usedPages++;
        }
        return page;
    }
}
