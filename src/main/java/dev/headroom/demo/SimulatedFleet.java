package dev.headroom.demo;

import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/** Made-up traffic: one session reports in each slot of time, and the same slot always gives the same session. */
final class SimulatedFleet {
    static final long SLOT_MILLIS = 50_000;
    static final Duration HISTORY = Duration.ofDays(14);
    static final String ID_PREFIX = "sim-";
    static final String BASELINE = "8.3.0";
    static final String REGRESSED = "8.4.0";

    static final String OLDEST = "8.2.0";

    private final long firstRun;

    /** The releases are dated from when the demo first ran. */
    SimulatedFleet(Instant firstRun) {
        this.firstRun = firstRun.toEpochMilli();
    }

    byte[] batch(long slot) {
        // Counted from the first run, so that every demo tells the same story.
        var random = new SplittableRandom(slot - firstRun / SLOT_MILLIS);
        long sentAt = slot * SLOT_MILLIS;
        double days = (sentAt - firstRun) / (double) TimeUnit.DAYS.toMillis(1);
        double draw = random.nextDouble();
        String version =
                draw < adoption(days + 5, 0.5) ? REGRESSED : draw < adoption(days + 12, 0.88) ? BASELINE : OLDEST;
        var session =
                new SimulatedSession(random, SimulatedDevice.of(random.nextInt(SimulatedDevice.INSTALLS)), sentAt);
        return JsonMapper.shared().writeValueAsBytes(session.run(ID_PREFIX + slot, version));
    }

    private static double adoption(double daysSinceRelease, double finalShare) {
        return finalShare * (1 - Math.exp(-Math.max(0, daysSinceRelease) / 1.5));
    }
}
