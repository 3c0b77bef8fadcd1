package dev.headroom.screens;

import static dev.headroom.testing.TestBatch.MIB;

import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import dev.headroom.testing.Fleet;
import dev.headroom.testing.TestBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;

/**
 * Simulated sessions in which Chat may keep memory on each visit, among screens that only look as if they did.
 *
 * <ul>
 *   <li>Every visit to Chat follows one to Inbox.
 *   <li>Gallery holds 70 MiB while shown, and leaves it as garbage. So the heap runs out there.
 *   <li>Map fills a cache of 30 MiB during its first visit.
 *   <li>Memory grows with time, fast at start-up and in some sessions, and lies under a sawtooth of garbage.
 *   <li>Some sessions are cached and frozen for a while, and lose memory meanwhile.
 * </ul>
 *
 * @param paceSeconds between readings
 * @param readsOnChange whether each change of screen has a reading too
 */
public record SimulatedJourneys(double keptMib, double keptNativeMib, int paceSeconds, boolean readsOnChange) {
    private static final List<String> SCREENS = List.of("Feed", "Inbox", "Inbox", "Gallery", "Map", "Settings");
    private static final double LIMIT_MIB = 384;
    private static final int STEP_SECONDS = 5;

    /** A session's readings, and the screen that it died on. */
    public record Run(List<HeapSnapshot> readings, String diedOn) {}

    /** Adds sessions in up to three batches each, which arrive in any order. Returns them as they ran. */
    public List<Run> addTo(Fleet fleet, String version, int sessions, Random random) {
        List<Run> runs = new ArrayList<>();
        List<TestBatch> batches = new ArrayList<>();
        for (int i = 0; i < sessions; i++) {
            String id = UUID.randomUUID().toString();
            long start = Fleet.START - random.nextLong(3 * Fleet.DAY);
            Run run = run(start, random);
            runs.add(run);
            List<TestBatch> own = new ArrayList<>();
            int perBatch = run.readings.size() / (1 + random.nextInt(3)) + 1;
            for (int next = 0; next < run.readings.size(); next++) {
                if (next % perBatch == 0) {
                    own.add(new TestBatch(id).startedAt(start).version(version).limitMib((long) LIMIT_MIB));
                }
                HeapSnapshot s = run.readings.get(next);
                own.get(own.size() - 1)
                        .event(
                                "heapSnapshots",
                                "at",
                                s.at(),
                                "usedBytes",
                                s.usedBytes(),
                                "anonBytes",
                                s.anonBytes(),
                                "state",
                                s.state().toString(),
                                "screen",
                                s.screen());
            }
            if (run.diedOn != null) {
                long at = run.readings.get(run.readings.size() - 1).at() + 1;
                own.get(own.size() - 1).event("ooms", "at", at, "message", "Java heap space", "screen", run.diedOn);
            }
            batches.addAll(own);
        }
        Collections.shuffle(batches, random);
        batches.forEach(fleet::add);
        return runs;
    }

    Run run(long start, Random random) {
        return new SimulatedProcess(start, random).live();
    }

    private final class SimulatedProcess {
        private final Random random;
        private final List<HeapSnapshot> readings = new ArrayList<>();
        private final Set<String> visited = new HashSet<>();
        private final double settledMib;
        private final double mibPerSecond;
        private long now;
        private int seconds;
        private double kept;
        private double keptNative;
        private double shown;
        private double garbage;
        private String screen = "Feed";

        SimulatedProcess(long start, Random random) {
            this.random = random;
            now = start;
            settledMib = 60 + 60 * random.nextDouble();
            mibPerSecond = (random.nextInt(8) == 0 ? 0.25 : 0.03) * random.nextDouble();
        }

        Run live() {
            read(ProcessState.FOREGROUND);
            for (int visits = 4 + random.nextInt(22); visits > 0; visits--) {
                if (!visit()) {
                    return new Run(readings, screen);
                }
                if (random.nextInt(25) == 0) {
                    freeze();
                }
                navigate();
            }
            return new Run(readings, null);
        }

        /** False if the heap ran out. */
        private boolean visit() {
            boolean first = visited.add(screen);
            int steps = 2 + (int) (10 * random.nextExponential());
            double own = 0.5 + random.nextDouble();
            for (int step = 0; step < steps; step++) {
                shown = screen.equals("Gallery") ? 70 : 0;
                kept += screen.equals("Chat") ? own * keptMib / steps : 0;
                keptNative += screen.equals("Chat") ? own * keptNativeMib / steps : 0;
                kept += first && screen.equals("Map") ? 30.0 / steps : 0;
                kept += mibPerSecond * STEP_SECONDS;
                garbage += 6 * random.nextExponential();
                garbage = garbage > Math.min(40, LIMIT_MIB - liveMib()) ? 0 : garbage;
                now += STEP_SECONDS * 1000L;
                seconds += STEP_SECONDS;
                if (liveMib() > LIMIT_MIB) {
                    return false;
                }
                if (seconds % paceSeconds == 0) {
                    read(ProcessState.FOREGROUND);
                }
            }
            return true;
        }

        private void navigate() {
            String left = screen;
            screen = left.equals("Inbox") && random.nextInt(4) > 0 ? "Chat" : left;
            while (screen.equals(left)) {
                screen = SCREENS.get(random.nextInt(SCREENS.size()));
            }
            garbage += shown;
            shown = 0;
            now++;
            if (readsOnChange) {
                read(ProcessState.FOREGROUND);
            }
        }

        /** Its cached readings name a screen that nobody sees. */
        private void freeze() {
            String shownBefore = screen;
            screen = "Launcher";
            kept -= 20;
            now += 60_000;
            read(ProcessState.CACHED);
            now += random.nextLong(7_200_000);
            screen = shownBefore;
        }

        private double liveMib() {
            return settledMib * (1 - 0.8 * Math.exp(-seconds / 40.0)) + kept + shown;
        }

        private void read(ProcessState state) {
            long heap = (long) (MIB * Math.max(1, liveMib() + garbage));
            long anon = heap + (long) (MIB * (80 + keptNative + 10 * random.nextDouble()));
            readings.add(new HeapSnapshot(now, heap, null, state, screen, null, null, anon, null, null, null, null));
        }
    }
}
