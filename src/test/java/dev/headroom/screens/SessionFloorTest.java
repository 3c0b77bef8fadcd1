package dev.headroom.screens;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import java.util.function.DoubleUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SessionFloorTest {
    @Property(seed = "1", tries = 500)
    void aSawtoothOfAnyPeriodAfterStartUpDoesNotRise(
            @ForAll @IntRange(min = 12, max = 120) int minutes,
            @ForAll @DoubleRange(min = 0.5, max = 200) double period,
            @ForAll @DoubleRange(max = 1) double phase) {
        SessionFloor.Trend trend =
                trend(minutes, age -> Math.min(120, 40 + 40 * age) + 30 * ((age / period + phase) % 1));

        assertThat(trend.bytesPerMinute()).isLessThan(0.35 * MIB);
    }

    @Property(seed = "2", tries = 200)
    void aLeakShowsThroughTheSawtooth(
            @ForAll @IntRange(min = 30, max = 120) int minutes, @ForAll @DoubleRange(min = 2, max = 10) double slope) {
        SessionFloor.Trend trend = trend(minutes, age -> 60 + slope * age + 30 * (age / 0.7 % 1));

        assertThat(trend.bytesPerMinute() / MIB).isCloseTo(slope, within(0.5));
    }

    @Test
    void aCacheThatFillsAndStaysIsNoLeak() {
        assertThat(trend(40, age -> 50 + 5 * Math.min(age, 20)).bytesPerMinute())
                .isZero();
        assertThat(trend(40, age -> 200 - 150 * Math.exp(-age / 8)).bytesPerMinute())
                .isZero();
    }

    @Test
    void collectionsShowThatRisingSnapshotsWereGarbage() {
        Events events = Events.collector();
        for (long minute = 0; minute < 13; minute++) {
            events.heapSnapshots().add(HeapSnapshot.of(minute * 60_000, (90 + 6 * minute) * MIB));
            events.gcEvents()
                    .add(new GcEvent(
                            minute * 60_000 + 500,
                            GcEvent.Source.EVENT,
                            "Background",
                            300,
                            null,
                            null,
                            87 * MIB,
                            null,
                            null,
                            null,
                            null));
        }
        var floor = new SessionFloor(0);
        floor.add(events);
        assertThat(floor.trend().bytesPerMinute()).isZero();
    }

    @Test
    void oneStepIsNoLeak() {
        assertThat(trend(40, age -> age < 25 ? 60 : 160).bytesPerMinute()).isZero();
    }

    @Test
    void aShortSessionTellsNothing() {
        assertThat(trend(9, age -> 20 * age)).isNull();
    }

    /** A snapshot every ten seconds. */
    private static SessionFloor.Trend trend(int minutes, DoubleUnaryOperator mibAtAge) {
        Events events = Events.collector();
        for (long at = 0; at < minutes * 60_000L; at += 10_000) {
            events.heapSnapshots().add(HeapSnapshot.of(at, (long) (MIB * mibAtAge.applyAsDouble(at / 60_000.0))));
        }
        var floor = new SessionFloor(0);
        floor.add(events);
        return floor.trend();
    }
}
