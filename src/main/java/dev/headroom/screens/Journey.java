package dev.headroom.screens;

import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns one session's readings into its visits.
 *
 * <p>A visit is a run of readings in sight that name the same screen. Out of sight the readings still name the last
 * screen, but they neither start a visit nor end one: the user who comes back finds the screen as it was.
 */
final class Journey {
    /** Bounds the memory of a sample. At the SDK's pace it is over five hours in sight. */
    private static final int MAX_READINGS = 2000;

    /** After a longer time out of sight or without a reading, the system may have trimmed or swapped the process. */
    private static final long PAUSE_MILLIS = TimeUnit.MINUTES.toMillis(5);

    private static final double MINUTE = TimeUnit.MINUTES.toMillis(1);

    private record Reading(
            long at,
            boolean cached,
            @Nullable String screen,
            long heapBytes,
            @Nullable Long anonBytes) {}

    private final List<Reading> readings = new ArrayList<>();

    /** Batches may come in any order. */
    void add(List<HeapSnapshot> batch) {
        for (HeapSnapshot snapshot : batch) {
            boolean cached = snapshot.state() == ProcessState.CACHED;
            if (cached || !Boolean.FALSE.equals(snapshot.foreground())) {
                readings.add(new Reading(
                        snapshot.at(), cached, snapshot.screen(), snapshot.usedBytes(), snapshot.anonBytes()));
            }
        }
        if (readings.size() > 2 * MAX_READINGS) {
            keepEarliest();
        }
    }

    List<Visit> visits() {
        keepEarliest();
        List<Visit> visits = new ArrayList<>();
        Stay stay = null;
        Reading last = null;
        long running = 0;
        boolean cached = false;
        for (Reading reading : readings) {
            if (reading.cached()) {
                cached = true;
                continue;
            }
            if (stay == null || !Objects.equals(stay.screen, reading.screen())) {
                if (stay != null) {
                    visits.add(stay.toVisit());
                }
                stay = new Stay(reading.screen());
            }
            if (last == null) {
                // A session's first reading is taken amid start-up, and says nothing of a level.
                stay.peakBytes = reading.heapBytes();
            } else {
                long gap = reading.at() - last.at();
                boolean paused = cached || gap > PAUSE_MILLIS;
                running += paused ? 0 : gap;
                stay.add(reading, running, paused);
            }
            last = reading;
            cached = false;
        }
        if (stay != null) {
            visits.add(stay.toVisit());
        }
        return visits;
    }

    private void keepEarliest() {
        readings.sort(Comparator.comparingLong(Reading::at));
        readings.subList(Math.min(MAX_READINGS, readings.size()), readings.size())
                .clear();
    }

    /** A visit that is being read. */
    private static final class Stay {
        final @Nullable String screen;
        long peakBytes;

        /** Those since its last pause, if it had one. */
        private final List<Reading> readings = new ArrayList<>();

        private boolean afterPause;
        private int seen;
        private long runningMillis;

        Stay(@Nullable String screen) {
            this.screen = screen;
        }

        void add(Reading reading, long running, boolean paused) {
            if (paused) {
                readings.clear();
                afterPause = true;
            }
            // The first reading may be taken at the change of screen, and show the screen before. So it is the peak
            // only until there is a second.
            peakBytes = seen++ <= 1 ? reading.heapBytes() : Math.max(peakBytes, reading.heapBytes());
            readings.add(reading);
            runningMillis = running;
        }

        Visit toVisit() {
            List<Reading> later = readings.subList(readings.size() / 2, readings.size());
            Long heap = null;
            Long anon = null;
            for (Reading reading : later) {
                heap = lower(heap, reading.heapBytes());
                anon = lower(anon, reading.anonBytes());
            }
            long length = later.isEmpty()
                    ? 0
                    : later.get(later.size() - 1).at() - later.get(0).at();
            return new Visit(
                    screen,
                    seen == 1,
                    afterPause,
                    (runningMillis - length / 2.0) / MINUTE,
                    later.size(),
                    heap,
                    anon,
                    peakBytes);
        }

        private static @Nullable Long lower(@Nullable Long lowest, @Nullable Long bytes) {
            return lowest == null || (bytes != null && bytes < lowest) ? bytes : lowest;
        }
    }
}
