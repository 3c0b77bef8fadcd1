package dev.headroom.benchmark;

import static dev.headroom.benchmark.Workload.MIB;

import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.telemetry.Session;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Simulated sessions as the SDK sends them: every field, a reading each ten seconds, and a batch each five minutes.
 *
 * <p>What a reading costs to store depends on how much of it is chance. So the Java and native heaps are known to the
 * allocator's last bit, the kernel's figures to the page, and timers fire a few milliseconds late.
 */
final class PhoneSessions {
    static final int BATCHES = 2;
    static final int SNAPSHOTS_A_BATCH = 30;
    static final long BATCH_MILLIS = 300_000;

    private static final long PAGE = 4096;
    private static final List<String> SCREENS = Stream.of(
                    "Main",
                    "Feed",
                    "Search",
                    "Product",
                    "Cart",
                    "Checkout",
                    "Profile",
                    "Settings",
                    "PhotoViewer",
                    "Orders")
            .map(name -> name + "Activity")
            .toList();

    private final Random random;
    private final long limit;
    private long at;
    private long floor;
    private long used;
    private long committed;
    private long nativeBytes;
    private long anon;
    private long virtual;
    private long threads;
    private String screen = SCREENS.get(0);
    private ProcessState state = ProcessState.FOREGROUND;
    private boolean startsStretch = true;

    private PhoneSessions(Session session, Random random) {
        this.random = random;
        limit = session.growthLimitBytes();
        at = session.startedAt() + random.nextInt(200);
        floor = Math.min(limit / 2, spread(60 * MIB, 0.35));
        used = floor;
        committed = floor + 24 * MIB;
        nativeBytes = spread(80 * MIB, 0.4);
        anon = floor + nativeBytes + spread(50 * MIB, 0.3);
        virtual = spread(14_000 * MIB, 0.2);
        threads = spread(70, 0.3);
    }

    /** With a build, two attributes, and one of so many installs. */
    static Session session(String id, long startedAt, int installs, Random random) {
        Session plain = Workload.session(id, startedAt, random);
        Device device = plain.device();
        String install = UUID.nameUUIDFromBytes(
                        String.valueOf(random.nextInt(installs)).getBytes(StandardCharsets.UTF_8))
                .toString();
        return new Session(
                id,
                startedAt,
                plain.origin(),
                plain.appVersion(),
                plain.appVersion().replace(".", "") + "0" + random.nextInt(2),
                plain.process(),
                plain.environment(),
                plain.growthLimitBytes(),
                plain.largeHeap(),
                new Device(install, device.manufacturer(), device.model(), device.apiLevel(), device.ramBytes(), true),
                new TreeMap<>(Map.of(
                        "checkout",
                        random.nextBoolean() ? "A" : "B",
                        "tier",
                        random.nextInt(5) == 0 ? "plus" : "free")));
    }

    static List<List<HeapSnapshot>> batches(Session session, Random random) {
        var phone = new PhoneSessions(session, random);
        return Stream.generate(() ->
                        Stream.generate(phone::next).limit(SNAPSHOTS_A_BATCH).toList())
                .limit(BATCHES)
                .toList();
    }

    private HeapSnapshot next() {
        if (random.nextInt(40) == 0) {
            state = state == ProcessState.FOREGROUND ? ProcessState.BACKGROUND : ProcessState.FOREGROUND;
            startsStretch = true;
        }
        boolean newScreen = state == ProcessState.FOREGROUND && random.nextInt(8) == 0;
        if (newScreen) {
            screen = SCREENS.get((int) (SCREENS.size() * Math.pow(random.nextDouble(), 2)));
            virtual += random.nextLong(-20 * MIB, 40 * MIB);
        }
        long elapsed = 10_000 + spread(2, 0.8);
        long allocated = spread(state == ProcessState.FOREGROUND ? 6 * MIB : MIB / 8, 0.9) / 8 * 8;
        long grown = (long) (random.nextGaussian() * allocated / 4);
        at += elapsed;
        used += allocated;
        long collections = 0;
        for (; used > committed; collections++) {
            floor = Math.max(8 * MIB, Math.min(limit - 32 * MIB, floor + random.nextLong(-MIB, 2 * MIB)));
            used += floor - committed;
            committed = floor + 24 * MIB;
        }
        nativeBytes = Math.max(MIB, nativeBytes + grown);
        anon = Math.max(MIB, anon + grown + random.nextLong(-MIB, MIB));
        virtual += random.nextInt(3) == 0 ? random.nextLong(-2 * MIB, 2 * MIB) : 0;
        threads = Math.max(10, threads + (random.nextInt(4) == 0 ? random.nextInt(-2, 3) : 0));
        long blocking = collections > 0 && random.nextInt(20) == 0 ? 1 : 0;
        var activity = new GcActivity(
                elapsed, collections, collections * spread(90, 0.5), blocking, blocking * spread(40, 0.5), allocated);
        var snapshot = new HeapSnapshot(
                at,
                used / 8 * 8,
                committed / 8 * 8,
                state,
                screen,
                null,
                nativeBytes / 16 * 16,
                anon / PAGE * PAGE,
                virtual / PAGE * PAGE,
                threads,
                null,
                startsStretch ? null : activity);
        startsStretch = false;
        return snapshot;
    }

    private long spread(long median, double sigma) {
        return (long) (median * Math.exp(sigma * random.nextGaussian()));
    }
}
