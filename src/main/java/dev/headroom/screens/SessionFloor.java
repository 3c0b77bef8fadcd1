package dev.headroom.screens;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The floor of one session's heap: what is left under the sawtooth of garbage. */
final class SessionFloor {
    static final int MIN_MINUTES = 10;

    private static final long MINUTE = 60_000;
    private static final int MAX_MINUTES = 12 * 60;
    /** A longer silence between readings is a pause, in which the process was frozen or its device asleep. */
    private static final int LONGEST_GAP_MINUTES = 5;

    private static final long LEAST_CHANGE = 4 * DeviceClass.MIB;

    /** With no collection in sight, this much growth could be garbage. */
    private static final long UNCOLLECTED = 32 * DeviceClass.MIB;

    /** Each half of a steady change has at least this share of it. A cache that fills and then stays has not. */
    private static final double STEADY = 0.3;

    /**
     * A steady change, or a slope of zero.
     *
     * @param startBytes where the line stands at the session's start
     * @param gainBytes the change that was seen
     */
    record Trend(double bytesPerMinute, double startBytes, double gainBytes) {}

    private final long startedAt;

    /** The lowest reading in each minute since the start that has one. */
    private final NavigableMap<Long, Long> lowsByAge = new TreeMap<>();

    private long lastCollection = -1;

    SessionFloor(long startedAt) {
        this.startedAt = startedAt;
    }

    /** Batches may come in any order. */
    void add(Events events) {
        HeapSnapshot before = null;
        for (HeapSnapshot snapshot : events.heapSnapshots()) {
            if (snapshot.state() == ProcessState.CACHED) {
                continue;
            }
            GcActivity activity = snapshot.gcActivity();
            boolean counted = activity != null && requireNonNullElse(activity.count(), 0L) > 0;
            boolean fell = before != null && before.at() < snapshot.at() && before.usedBytes() > snapshot.usedBytes();
            read(snapshot.at(), snapshot.usedBytes(), counted || fell);
            before = snapshot;
        }
        for (GcEvent gc : events.gcEvents()) {
            if (gc.usedAfterBytes() != null) {
                read(gc.at(), gc.usedAfterBytes(), true);
            }
        }
    }

    /**
     * Drops the first quarter of the time that the session ran as start-up, and takes the lowest reading in each third
     * of the rest. Null where the session is too short or too sparse to tell.
     */
    @Nullable
    Trend trend() {
        NavigableMap<Long, Long> lows = new TreeMap<>();
        long collectedIn = -1;
        long age = 0;
        long running = 0;
        for (Map.Entry<Long, Long> low : lowsByAge.entrySet()) {
            long gap = low.getKey() - age;
            running += gap > LONGEST_GAP_MINUTES ? 1 : gap;
            age = low.getKey();
            lows.put(running, low.getValue());
            collectedIn = age == lastCollection ? running : collectedIn;
        }
        if (lows.isEmpty() || lows.lastKey() < MIN_MINUTES) {
            return null;
        }
        long end = lows.lastKey() + 1;
        long third = end / 4;
        long start = end - 3 * third;
        long[] floors = new long[3];
        for (int i = 0; i < floors.length; i++) {
            Collection<Long> part =
                    lows.subMap(start + i * third, start + (i + 1) * third).values();
            if (part.size() < 2) {
                return null;
            }
            floors[i] = Collections.min(part);
        }
        double change = floors[2] - floors[0];
        double firstHalf = (floors[1] - floors[0]) / change;
        boolean steady = Math.abs(change) >= (collectedIn >= end - third ? LEAST_CHANGE : UNCOLLECTED)
                && firstHalf >= STEADY
                && firstHalf <= 1 - STEADY;
        double slope = steady ? change / (2 * third) : 0;
        return new Trend(slope, floors[0] - slope * start, change);
    }

    private void read(long at, long usedBytes, boolean collected) {
        long minute = Math.floorDiv(at - startedAt, MINUTE);
        if (minute >= 0 && (lowsByAge.size() < MAX_MINUTES || lowsByAge.containsKey(minute))) {
            lowsByAge.merge(minute, usedBytes, Math::min);
            lastCollection = collected ? Math.max(lastCollection, minute) : lastCollection;
        }
    }
}
