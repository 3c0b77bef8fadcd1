package dev.headroom.telemetry;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Tells the readings that cover running time from those that span a pause.
 *
 * <p>A process that is frozen, or whose device sleeps, takes no readings, while the clocks that it can read go on. So
 * the first reading afterwards may claim hours in which the app did nothing, and would dilute every rate that divides
 * by them. Nobody knows how much of such a reading was running time, so it joins no rate. Its sign is its length: a
 * sampler keeps a steady pace, and a batch's other readings show that pace.
 */
public final class RunningTime {
    /** A late timer or a change of pace is no pause. */
    private static final long ALWAYS_RUNNING = TimeUnit.MINUTES.toMillis(1);

    private static final long ALWAYS_PAUSE = TimeUnit.MINUTES.toMillis(15);
    private static final int PACES = 3;

    /** The limit for a batch with too few readings to show a pace. */
    private static final long WITHOUT_PACE = TimeUnit.MINUTES.toMillis(5);

    private static final int READINGS_FOR_PACE = 3;

    private RunningTime() {}

    /** The longest that a reading of this batch can be without spanning a pause. */
    public static long longestMillis(List<HeapSnapshot> batch) {
        long[] lengths = new long[batch.size()];
        int count = 0;
        for (HeapSnapshot snapshot : batch) {
            if (snapshot.gcActivity() != null) {
                lengths[count++] = snapshot.gcActivity().elapsedMillis();
            }
        }
        if (count < READINGS_FOR_PACE) {
            return WITHOUT_PACE;
        }
        Arrays.sort(lengths, 0, count);
        long median = lengths[(count - 1) / 2];
        return Math.max(ALWAYS_RUNNING, Math.min(PACES * median, ALWAYS_PAUSE));
    }
}
