package dev.headroom.demo;

import static dev.headroom.telemetry.DeviceClass.MIB;

import dev.headroom.telemetry.ProcessState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One made-up session, a snapshot for each minute that it runs. Its heap has a floor that creeps or, with a leak,
 * climbs; it dies where the floor meets the limit. So the small device classes suffer most, as real ones do.
 */
final class SimulatedSession {
    private static final long MINUTE = 60_000;
    private static final long GC_MILLIS = 130;

    // From ApplicationExitInfo.
    private static final int SIGNALED = 2;
    private static final int LOW_MEMORY = 3;
    private static final int CRASH = 4;
    private static final int USER_REQUESTED = 10;
    private static final int SIGKILL = 9;

    private static final List<String> SCREENS =
            List.of("Feed", "Feed", "Feed", "Search", "Search", "Product", "Product", "Cart", "PhotoViewer", "Chat");

    private final SplittableRandom random;
    private final SimulatedDevice device;
    private final String version;
    private final long limit;
    private final SimulatedTexts.@Nullable Bug bug;

    /** What a minute in the foreground leaks. */
    private final double slope;

    private final boolean inIncident;
    private final double nativeBytes;
    final SimulatedHeap heap;
    private final List<Map<String, Object>> snapshots = new ArrayList<>();
    private final List<Map<String, Object>> collections = new ArrayList<>();
    private final List<Map<String, Object>> ooms = new ArrayList<>();
    private final List<Map<String, Object>> exits = new ArrayList<>();
    private final List<Map<String, Object>> leakReports = new ArrayList<>();

    private boolean filledHeap;
    private String screen = "Feed";
    private long at;

    SimulatedSession(SplittableRandom random, SimulatedDevice device, String version, boolean inIncident) {
        this.random = random;
        this.device = device;
        this.version = version;
        limit = device.growthLimit();
        bug = bug(version);
        this.inIncident = inIncident;
        heap = new SimulatedHeap(48 * MIB * spread(0.35) + 0.1 * limit, bug);
        double leakMib = bug == null
                ? 0.4 * spread(0.7)
                : bug == SimulatedTexts.Bug.FEED_LISTENER ? 9 * spread(0.4) : 5 * spread(0.6);
        slope = leakMib * MIB;
        // The regressed release also keeps more bitmaps.
        nativeBytes = (version.equals(SimulatedFleet.REGRESSED) ? 620 : 450) * MIB * spread(0.25);
    }

    /** Lives the day, or as much of it as it survives, and returns a batch's lists of events. */
    Map<String, Object> run(SimulatedDay day, long startedAt) {
        at = startedAt;
        for (SimulatedDay.Stretch stretch : day.stretches()) {
            if (stretch.state() == ProcessState.CACHED && !ended()) {
                freeze(stretch.minutes());
            } else {
                for (int minute = 0; minute < stretch.minutes() && !ended(); minute++) {
                    runMinute(stretch.state());
                }
            }
        }
        if (!ended()) {
            // The usual ends: the system reclaims the cached process, or the user swipes it away.
            exit(random.nextInt(3) == 0 ? USER_REQUESTED : LOW_MEMORY, 400);
        }
        // Only some builds carry LeakCanary.
        if (device.install() % 8 == 0) {
            leakReports.add(
                    Map.of("at", at, "text", bug == null ? SimulatedTexts.CLEAN_ANALYSIS : bug.trace((long) slope)));
        }
        return Map.of(
                "heapSnapshots", snapshots,
                "gcEvents", collections,
                "ooms", ooms,
                // Android keeps a history of exits from API 30 on.
                "exits", device.apiLevel() >= 30 ? exits : List.of(),
                "leakReports", leakReports);
    }

    boolean diedOfFullHeap() {
        return filledHeap;
    }

    private boolean ended() {
        return !exits.isEmpty();
    }

    private void runMinute(ProcessState state) {
        at += MINUTE;
        if (state == ProcessState.FOREGROUND) {
            heap.leaked += slope;
            heap.prefetched += inIncident ? limit / 9.0 : 0;
            browse();
        }
        double floor = heap.total();
        live((long) Math.min(floor, 0.995 * limit), state);
        if (state == ProcessState.FOREGROUND) {
            maybeDie((long) floor);
        }
        // Little RAM makes the system kill sooner, and a service sooner than what the user looks at.
        double shareOfRam = (nativeBytes + floor) / device.ramBytes();
        if (!ended() && random.nextDouble() < shareOfRam * (state == ProcessState.FOREGROUND ? 0.001 : 0.1)) {
            exit(LOW_MEMORY, state == ProcessState.FOREGROUND ? 100 : state == ProcessState.SERVICE ? 125 : 300);
        }
    }

    /** Since the baseline release, each visit to the chat leaves its messages behind. */
    private void browse() {
        String next = random.nextBoolean() ? screen : SCREENS.get(random.nextInt(SCREENS.size()));
        if (next.equals("Chat") && !screen.equals(next) && !version.equals(SimulatedFleet.OLDEST)) {
            heap.chatMessages += 16 * MIB * spread(0.2);
        }
        screen = next;
    }

    private void freeze(int minutes) {
        long kept = (long) Math.min(heap.total(), 0.995 * limit);
        snapshots.add(Map.of(
                "at",
                at + 10_000,
                "usedBytes",
                kept,
                "state",
                "cached",
                "anonBytes",
                kept + (long) (0.3 * nativeBytes)));
        at += minutes * MINUTE;
    }

    private void exit(int reason, int importance) {
        boolean hidden = reason == LOW_MEMORY && !device.reportsLowMemoryKills();
        exits.add(Map.of(
                "at",
                at + 20_000,
                "reason",
                hidden ? SIGNALED : reason,
                "status",
                hidden ? SIGKILL : 0,
                "importance",
                importance));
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
        return version.equals(SimulatedFleet.REGRESSED) && draw < 0.42 ? SimulatedTexts.Bug.FEED_LISTENER : null;
    }

    private void live(long floor, ProcessState state) {
        boolean shown = state == ProcessState.FOREGROUND;
        long room = Math.min(48 * MIB, limit - floor);
        long used = floor + (long) (room * random.nextDouble());
        long allocated = (long) ((shown ? 200 : 20) * MIB * spread(0.5));
        long count = Math.min(200, 1 + allocated / room);
        double pressure = Math.pow((double) floor / limit, 6);
        long blocking = (long) (count * pressure + random.nextDouble());
        long nativeNow = (long) (nativeBytes * (shown ? 1 : 0.9) * spread(0.1));
        snapshots.add(Map.of(
                "at",
                at,
                "usedBytes",
                used,
                "committedBytes",
                floor + room,
                "state",
                state.toString(),
                "screen",
                screen,
                "nativeBytes",
                nativeNow,
                "anonBytes",
                nativeNow + floor + room,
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
        boolean explicit = shown && screen.equals("PhotoViewer") && limit < 256 * MIB;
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

    private void maybeDie(long floor) {
        long photo = (long) (60 * MIB * spread(0.4));
        if (floor >= limit) {
            filledHeap = true;
            die(
                    SimulatedTexts.allocationFailure(16L << random.nextInt(10), 8, limit),
                    "java.util.Arrays.copyOf(Arrays.java:3136)");
        } else if (screen.equals("PhotoViewer") && random.nextInt(8) == 0 && floor + photo > limit) {
            die(
                    SimulatedTexts.allocationFailure(photo, limit - floor, limit),
                    "com.example.shop.photo.PhotoLoader.readFully(PhotoLoader.kt:88)",
                    "com.example.shop.photo.PhotoViewer.show(PhotoViewer.kt:41)");
        } else if (random.nextInt(20_000) == 0) {
            die(
                    SimulatedTexts.THREAD_FAILURE,
                    "java.lang.Thread.nativeCreate(Native Method)",
                    "com.example.shop.sync.Poller.poll(Poller.kt:27)");
        }
    }

    private void die(String message, String... frames) {
        exit(CRASH, 100);
        ooms.add(Map.of(
                "at",
                at + 900,
                "message",
                message,
                "stackTrace",
                SimulatedTexts.stack(message, frames),
                "screen",
                screen));
    }

    /** A log-normal factor around one. */
    private double spread(double sigma) {
        return Math.exp(sigma * random.nextGaussian());
    }
}
