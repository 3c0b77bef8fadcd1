package dev.headroom.demo;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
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

    /** From then on, a flag on the shop's server has one maker's Android 14 phones prefetch more than they can hold. */
    private final long incidentFrom;

    /** The releases are dated from when the demo first ran. */
    SimulatedFleet(Instant firstRun) {
        this.firstRun = firstRun.toEpochMilli();
        incidentFrom = firstRun.minus(22, ChronoUnit.HOURS)
                .truncatedTo(ChronoUnit.HOURS)
                .toEpochMilli();
    }

    byte[] batch(long slot) {
        // Counted from the first run, so that every demo tells the same story.
        var random = new SplittableRandom(slot - firstRun / SLOT_MILLIS);
        long sentAt = slot * SLOT_MILLIS;
        double days = (sentAt - firstRun) / (double) TimeUnit.DAYS.toMillis(1);
        double draw = random.nextDouble();
        String version =
                draw < adoption(days + 5, 0.5) ? REGRESSED : draw < adoption(days + 12, 0.88) ? BASELINE : OLDEST;
        var device = SimulatedDevice.of(random.nextInt(SimulatedDevice.INSTALLS));
        boolean uploads = random.nextInt(10) == 0;
        SimulatedDay day = uploads ? SimulatedDay.ofUploads(random) : SimulatedDay.ofMainProcess(random);
        long startedAt = sentAt - TimeUnit.MINUTES.toMillis(day.minutes() + 1);
        boolean inIncident =
                startedAt >= incidentFrom && device.manufacturer().equals("Acme") && device.apiLevel() == 34;

        Map<String, Object> batch =
                new HashMap<>(new SimulatedSession(random, device, version, inIncident).run(day, startedAt));
        batch.put("batchId", "all");
        batch.put("device", device.json());
        batch.put(
                "app",
                Map.of(
                        "version",
                        version,
                        "build",
                        version.replace(".", "") + "0",
                        "process",
                        uploads ? "uploads" : "main",
                        "environment",
                        device.install() % 150 == 0 ? "debug" : "production"));
        batch.put(
                "session",
                Map.of(
                        "id",
                        ID_PREFIX + slot,
                        "startedAt",
                        startedAt,
                        "growthLimitBytes",
                        device.growthLimit(),
                        "largeHeap",
                        false,
                        // An experiment that makes no difference to memory.
                        "attributes",
                        Map.of("checkout", device.install() % 2 == 0 ? "A" : "B")));
        return JsonMapper.shared().writeValueAsBytes(batch);
    }

    private static double adoption(double daysSinceRelease, double finalShare) {
        return finalShare * (1 - Math.exp(-Math.max(0, daysSinceRelease) / 1.5));
    }
}
