package dev.headroom.sdk;

import org.jspecify.annotations.Nullable;

/** Turns ART's running totals into the {@code gcActivity} between two snapshots. */
final class GcCounters {
    private static final String[][] FIELDS = {
        {"count", "art.gc.gc-count"},
        {"timeMillis", "art.gc.gc-time"},
        {"blockingCount", "art.gc.blocking-gc-count"},
        {"blockingTimeMillis", "art.gc.blocking-gc-time"},
        {"allocatedBytes", "art.gc.bytes-allocated"},
    };

    /** The shape of {@code Debug.getRuntimeStat}. */
    interface Stats {
        @Nullable
        String get(String name);
    }

    private final Stats stats;
    private long @Nullable [] before;
    private long beforeMillis;

    GcCounters(Stats stats) {
        this.stats = stats;
    }

    /** Forgets the time and the activity since the last snapshot. */
    void restart() {
        before = null;
    }

    /** The first snapshot has none before it, and gets no activity. A total that fell was reset, and is left out. */
    void addTo(Line snapshot, long awakeMillis) {
        if (before != null && awakeMillis == beforeMillis) {
            return;
        }
        long[] totals = new long[FIELDS.length];
        for (int i = 0; i < totals.length; i++) {
            totals[i] = parse(stats.get(FIELDS[i][1]));
        }
        if (before != null) {
            snapshot.beginObject("gcActivity").number("elapsedMillis", awakeMillis - beforeMillis);
            for (int i = 0; i < totals.length; i++) {
                snapshot.number(FIELDS[i][0], before[i] < 0 ? Line.UNKNOWN : totals[i] - before[i]);
            }
            snapshot.endObject();
        }
        before = totals;
        beforeMillis = awakeMillis;
    }

    private static long parse(@Nullable String total) {
        try {
            return total == null ? Line.UNKNOWN : Long.parseLong(total);
        } catch (NumberFormatException e) {
            return Line.UNKNOWN;
        }
    }
}
