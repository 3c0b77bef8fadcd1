package dev.headroom.demo;

import dev.headroom.telemetry.ProcessState;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** How a made-up process spends its life: in use, out of sight, and frozen, in stretches of whole minutes. */
record SimulatedDay(List<Stretch> stretches) {
    /** A cached stretch is frozen: it takes one reading, and none until it thaws. */
    record Stretch(ProcessState state, int minutes) {}

    /** The user opens the app, leaves it, and may come back after it has been frozen. */
    static SimulatedDay ofMainProcess(SplittableRandom random) {
        List<Stretch> stretches = new ArrayList<>();
        do {
            stretches.add(new Stretch(ProcessState.FOREGROUND, (int) Math.min(45, 2 + 8 * random.nextExponential())));
            if (random.nextInt(5) == 0) {
                stretches.add(new Stretch(ProcessState.SERVICE, 1 + random.nextInt(4)));
            }
            stretches.add(new Stretch(ProcessState.BACKGROUND, 1));
            stretches.add(new Stretch(ProcessState.CACHED, (int) Math.min(8 * 60, 10 + 45 * random.nextExponential())));
        } while (stretches.size() < 9 && random.nextInt(4) == 0);
        // The last freeze ends with the process, and takes no time that a reading shows.
        stretches.set(stretches.size() - 1, new Stretch(ProcessState.CACHED, 1));
        return new SimulatedDay(stretches);
    }

    /** A foreground service that uploads photos, and then lingers. */
    static SimulatedDay ofUploads(SplittableRandom random) {
        return new SimulatedDay(
                List.of(new Stretch(ProcessState.SERVICE, 2 + random.nextInt(5)), new Stretch(ProcessState.CACHED, 1)));
    }

    int minutes() {
        return stretches.stream().mapToInt(Stretch::minutes).sum();
    }
}
