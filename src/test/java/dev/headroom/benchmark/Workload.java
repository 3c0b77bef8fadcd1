package dev.headroom.benchmark;

import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.telemetry.Session;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Simulated sessions and events for {@link Load}, {@link History} and {@link PhoneSessions}: 60% snapshots and 40% GC
 * events.
 */
final class Workload {
    static final long MIB = 1 << 20;

    private static final List<String> VERSIONS =
            List.of("8.4.1", "8.4.1", "8.4.1", "8.4.1", "8.4.0", "8.4.0", "8.3.2", "8.3.2", "8.2.0", "7.9.5");
    private static final List<String> SCREENS =
            List.of("Feed", "Search", "Product", "Cart", "Checkout", "Profile", "Settings", "PhotoViewer");
    private static final int[] LIMITS_MIB = {192, 256, 256, 256, 384, 512, 512, 128};
    private static final int MODELS = 400;

    private Workload() {}

    /** A model has one growth limit and RAM size, and runs one of three Android versions. */
    static Session session(String id, long startedAt, Random random) {
        int model = (int) (MODELS * Math.pow(random.nextDouble(), 2));
        int limitMib = LIMITS_MIB[model % LIMITS_MIB.length];
        var device = new Device(
                "install-" + random.nextInt(300_000),
                "Maker" + model % 12,
                "Model " + model,
                28 + model % 5 + random.nextInt(3),
                (limitMib / 64 + model / 8 % 2) * 950L * MIB,
                true);
        return new Session(
                id,
                startedAt,
                Origin.SDK,
                VERSIONS.get(random.nextInt(VERSIONS.size())),
                null,
                "main",
                "production",
                limitMib * MIB,
                false,
                device,
                Map.of());
    }

    /** Events five seconds apart, from {@code start} on. */
    static Events events(int count, long start, Random random) {
        Events events = Events.collector();
        long floor = (long) (60 * MIB * Math.exp(0.35 * random.nextGaussian()));
        String screen = SCREENS.get(random.nextInt(SCREENS.size()));
        for (int i = 0; i < count; i++) {
            long at = start + 5000L * i + random.nextInt(1000);
            if (i % 5 < 3) {
                screen = random.nextInt(4) == 0 ? SCREENS.get(random.nextInt(SCREENS.size())) : screen;
                events.heapSnapshots()
                        .add(new HeapSnapshot(
                                at,
                                floor + random.nextLong(40 * MIB),
                                floor + 48 * MIB,
                                random.nextInt(10) > 0 ? ProcessState.FOREGROUND : ProcessState.BACKGROUND,
                                screen,
                                null,
                                null,
                                null,
                                null,
                                null,
                                null,
                                null));
            } else {
                events.gcEvents()
                        .add(new GcEvent(
                                at,
                                GcEvent.Source.EVENT,
                                random.nextInt(8) == 0 ? "Alloc" : "Background",
                                (long) (400 * Math.exp(random.nextGaussian())),
                                (long) (60_000 * Math.exp(0.6 * random.nextGaussian())),
                                random.nextLong(40 * MIB),
                                floor + random.nextLong(MIB),
                                null,
                                null,
                                null,
                                null));
            }
        }
        return events;
    }
}
