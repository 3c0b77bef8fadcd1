package dev.headroom.demo;

import static dev.headroom.telemetry.DeviceClass.MIB;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One made-up session, a snapshot a minute. Its heap has a floor that creeps or, with a leak, climbs; it dies where the
 * floor meets the limit. So the small device classes suffer most, as real ones do.
 */
final class SimulatedSession {
    private static final long MINUTE = 60_000;
    private static final long GC_MILLIS = 130;
    private static final List<String> SCREENS =
            List.of("Feed", "Feed", "Feed", "Feed", "Search", "Search", "Product", "Product", "Cart", "PhotoViewer");

    private final SplittableRandom random;
    private final SimulatedDevice device;
    private final long limit;
    private final long startedAt;
    private final int minutes;
    private final List<Map<String, Object>> snapshots = new ArrayList<>();
    private final List<Map<String, Object>> collections = new ArrayList<>();
    private final List<Map<String, Object>> ooms = new ArrayList<>();
    private final List<Map<String, Object>> exits = new ArrayList<>();
    private final List<Map<String, Object>> leakReports = new ArrayList<>();

    SimulatedSession(SplittableRandom random, SimulatedDevice device, long sentAt) {
        this.random = random;
        this.device = device;
        limit = device.growthLimit();
        minutes = (int) Math.min(60, 2 + 11 * random.nextExponential());
        startedAt = sentAt - (minutes + 1) * MINUTE;
    }

    /** Runs the session, and returns it as the JSON of one batch. */
    Map<String, Object> run(String id, String version) {
        SimulatedTexts.Bug bug = bug(version);
        double floor = 48 * MIB * spread(0.35) + 0.1 * limit;
        double slope = MIB
                * (bug == null
                        ? 0.4 * spread(0.7)
                        : bug == SimulatedTexts.Bug.FEED_LISTENER ? 7 * spread(0.4) : 5 * spread(0.6));
        boolean foreground = random.nextDouble() < 0.9;
        String screen = "Feed";
        long at = startedAt;
        for (int minute = 0; minute < minutes && ooms.isEmpty(); minute++) {
            at += MINUTE;
            floor += slope;
            screen = random.nextBoolean() ? screen : SCREENS.get(random.nextInt(SCREENS.size()));
            live(at, (long) Math.min(floor, 0.995 * limit), foreground, screen);
            maybeDie(at + 900, (long) floor, screen);
        }
        if (ooms.isEmpty() && device.apiLevel() >= 30 && random.nextDouble() < 0.04 * floor / limit) {
            exits.add(Map.of("at", at + 900, "reason", 3, "status", 0, "importance", 200));
        }
        // Only some builds carry LeakCanary.
        if (device.install() % 8 == 0) {
            leakReports.add(
                    Map.of("at", at, "text", bug == null ? SimulatedTexts.CLEAN_ANALYSIS : bug.trace((long) slope)));
        }
        return Map.of(
                "batchId",
                "all",
                "app",
                Map.of("version", version),
                "device",
                device.json(),
                "session",
                Map.of("id", id, "startedAt", startedAt, "growthLimitBytes", limit, "largeHeap", false),
                "heapSnapshots",
                snapshots,
                "gcEvents",
                collections,
                "ooms",
                ooms,
                "exits",
                exits,
                "leakReports",
                leakReports);
    }

    private SimulatedTexts.@Nullable Bug bug(String version) {
        double draw = random.nextDouble();
        if (draw < 0.09) {
            return draw < 0.06 ? SimulatedTexts.Bug.CART_SINGLETON : SimulatedTexts.Bug.SEARCH_HANDLER;
        }
        // The baseline release made the cart's leak rarer, and the next one brought a new leak.
        if (version.equals(SimulatedFleet.OLDEST) && draw < 0.3) {
            return SimulatedTexts.Bug.CART_SINGLETON;
        }
        return version.equals(SimulatedFleet.REGRESSED) && draw < 0.36 ? SimulatedTexts.Bug.FEED_LISTENER : null;
    }

    private void live(long at, long floor, boolean foreground, String screen) {
        long room = Math.min(48 * MIB, limit - floor);
        long used = floor + (long) (room * random.nextDouble());
        long allocated = (long) (200 * MIB * spread(0.5));
        long count = Math.min(200, 1 + allocated / room);
        double pressure = Math.pow((double) floor / limit, 6);
        long blocking = (long) (count * pressure + random.nextDouble());
        long nativeBytes = (long) (70 * MIB * spread(0.3));
        snapshots.add(Map.of(
                "at",
                at,
                "usedBytes",
                used,
                "committedBytes",
                floor + room,
                "foreground",
                foreground,
                "screen",
                screen,
                "nativeBytes",
                nativeBytes,
                "anonBytes",
                nativeBytes + floor + room,
                "gcActivity",
                Map.of(
                        "elapsedMillis",
                        MINUTE,
                        "count",
                        count,
                        "timeMillis",
                        count * GC_MILLIS,
                        "blockingCount",
                        blocking,
                        "blockingTimeMillis",
                        blocking * GC_MILLIS,
                        "allocatedBytes",
                        allocated)));
        long pause = (long) (300 * spread(0.9));
        long total = (long) (1000 * GC_MILLIS * spread(0.5));
        // The photo library calls System.gc() on small heaps.
        boolean explicit = screen.equals("PhotoViewer") && limit < 256 * MIB;
        String cause = blocking > 0 ? "Alloc" : explicit ? "Explicit" : "Background";
        if (device.install() % 10 == 1 && total > 100_000) {
            collections.add(Map.of(
                    "at",
                    at + 500,
                    "line",
                    SimulatedTexts.gcLine(cause, used - floor, floor, floor + room, pause, total)));
        } else if (blocking > 0 || explicit || random.nextInt(3) == 0) {
            collections.add(Map.of(
                    "at",
                    at + 500,
                    "cause",
                    cause,
                    "pauseMicros",
                    pause,
                    "totalMicros",
                    total,
                    "freedBytes",
                    used - floor,
                    "usedAfterBytes",
                    floor));
        }
    }

    private void maybeDie(long at, long floor, String screen) {
        long photo = (long) (60 * MIB * spread(0.4));
        if (floor >= limit) {
            die(
                    at,
                    screen,
                    SimulatedTexts.allocationFailure(16L << random.nextInt(10), 8, limit),
                    "java.util.Arrays.copyOf(Arrays.java:3136)");
        } else if (screen.equals("PhotoViewer") && random.nextInt(8) == 0 && floor + photo > limit) {
            die(
                    at,
                    screen,
                    SimulatedTexts.allocationFailure(photo, limit - floor, limit),
                    "com.example.shop.photo.PhotoLoader.readFully(PhotoLoader.kt:88)",
                    "com.example.shop.photo.PhotoViewer.show(PhotoViewer.kt:41)");
        } else if (random.nextInt(20_000) == 0) {
            die(
                    at,
                    screen,
                    SimulatedTexts.THREAD_FAILURE,
                    "java.lang.Thread.nativeCreate(Native Method)",
                    "com.example.shop.sync.Poller.poll(Poller.kt:27)");
        }
    }

    private void die(long at, String screen, String message, String... frames) {
        ooms.add(Map.of(
                "at", at, "message", message, "stackTrace", SimulatedTexts.stack(message, frames), "screen", screen));
    }

    /** A log-normal factor around one. */
    private double spread(double sigma) {
        return Math.exp(sigma * random.nextGaussian());
    }
}
