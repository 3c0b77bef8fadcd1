package dev.headroom.rollup;

import dev.headroom.telemetry.GcActivity;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of the runtime's GC counters. Each keeps its own elapsed time, since a snapshot may lack some of them. */
public enum ActivityCounter {
    COLLECTIONS("n", GcActivity::count),
    MILLIS("t", GcActivity::timeMillis),
    BLOCKING_COLLECTIONS("bn", GcActivity::blockingCount),
    BLOCKING_MILLIS("bt", GcActivity::blockingTimeMillis),
    ALLOCATED_BYTES("a", GcActivity::allocatedBytes);

    private static final ActivityCounter[] ALL = values();
    private static final String ELAPSED = "e";

    private final String sum;
    private final String elapsed;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<GcActivity, @Nullable Long> reading;

    ActivityCounter(String storedName, Function<GcActivity, @Nullable Long> reading) {
        sum = storedName;
        elapsed = storedName + ELAPSED;
        this.reading = reading;
    }

    static void record(GcActivity activity, Tally tally) {
        tally.add(ELAPSED, activity.elapsedMillis());
        for (ActivityCounter counter : ALL) {
            Long value = counter.reading.apply(activity);
            if (value != null) {
                tally.add(counter.sum, value);
                tally.add(counter.elapsed, activity.elapsedMillis());
            }
        }
    }

    /** How long the counters were watched, over all sessions. */
    public static double minutes(Tally activity) {
        return activity.count(ELAPSED) / 60_000.0;
    }

    public @Nullable Double perMinute(Tally activity) {
        long millis = activity.count(elapsed);
        return millis == 0 ? null : activity.count(sum) * 60_000.0 / millis;
    }
}
