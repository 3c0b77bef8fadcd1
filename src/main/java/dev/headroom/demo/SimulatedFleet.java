package dev.headroom.demo;

import dev.headroom.dumps.DumpSource;
import dev.headroom.telemetry.DeviceClass;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/** Made-up traffic: one session reports in each slot of time, and the same slot always gives the same session. */
final class SimulatedFleet {
    static final long SLOT_MILLIS = 50_000;
    static final Duration HISTORY = Duration.ofDays(14);
    static final String ID_PREFIX = "sim-";
    static final String BASELINE = "8.3.0";
    static final String REGRESSED = "8.4.0";

    static final String FIXED = "8.4.1";
    static final String OLDEST = "8.2.0";

    /** Each graph costs an analysis, so only one class sends any, and only those of the last days. */
    private static final long SMALL_HEAP = 256 * DeviceClass.MIB;

    private static final Duration GRAPHS_FOR = Duration.ofDays(5);

    /** A made-up heap graph, and what its upload says of it. */
    record SentGraph(DumpSource source, SimulatedHeap heap, SimulatedDevice device, Instant at) {}

    /** What one session sends. */
    @SuppressWarnings("ArrayRecordComponent") // Posted once, and never compared.
    record Sent(byte[] batch, Optional<SentGraph> graph) {}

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

    Sent session(long slot) {
        // Counted from the first run, so that every demo tells the same story.
        var random = new SplittableRandom(slot - firstRun / SLOT_MILLIS);
        long sentAt = slot * SLOT_MILLIS;
        double days = (sentAt - firstRun) / (double) TimeUnit.DAYS.toMillis(1);
        String version = version(days, random.nextDouble());
        var device = SimulatedDevice.of(random.nextInt(SimulatedDevice.INSTALLS));
        boolean uploads = random.nextInt(10) == 0;
        SimulatedDay day = uploads ? SimulatedDay.ofUploads(random) : SimulatedDay.ofMainProcess(random);
        long startedAt = sentAt - TimeUnit.MINUTES.toMillis(day.minutes() + 1);
        boolean inIncident =
                startedAt >= incidentFrom && device.manufacturer().equals("Acme") && device.apiLevel() == 34;

        var session = new SimulatedSession(random, device, version, inIncident);
        Map<String, Object> batch = new HashMap<>(session.run(day, startedAt));
        batch.put("batchId", "all");
        batch.put("device", device.json());
        batch.put(
                "app",
                Map.of(
                        "version",
                        version,
                        "build",
                        build(version),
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
        boolean sendsGraph = session.diedOfFullHeap()
                && session.heap.hasGraph()
                && device.growthLimit() == SMALL_HEAP
                && sentAt > firstRun - GRAPHS_FOR.toMillis()
                // As under the quota, fewer are asked where many die.
                && random.nextDouble() < (version.equals(REGRESSED) ? 0.17 : 0.45);
        var source = new DumpSource(version, build(version), device.growthLimit(), ID_PREFIX + slot, "oom");
        return new Sent(
                JsonMapper.shared().writeValueAsBytes(batch),
                sendsGraph
                        ? Optional.of(new SentGraph(source, session.heap, device, Instant.ofEpochMilli(sentAt)))
                        : Optional.empty());
    }

    /** Those that a tester took by hand after some ordinary use, against which the deaths are judged. */
    List<SentGraph> healthyGraphs() {
        Instant at = Instant.ofEpochMilli(firstRun).minus(GRAPHS_FOR);
        return IntStream.range(0, SimulatedDevice.INSTALLS)
                .mapToObj(SimulatedDevice::of)
                .filter(device -> device.growthLimit() == SMALL_HEAP)
                .map(device -> {
                    var session = new SimulatedSession(new SplittableRandom(device.install()), device, BASELINE, false);
                    var source = new DumpSource(BASELINE, build(BASELINE), SMALL_HEAP, null, "manual");
                    return new SentGraph(source, session.heap, device, at);
                })
                .filter(graph -> graph.heap().hasGraph())
                .limit(2)
                .toList();
    }

    /** The fix goes first to those who have the regressed release. */
    private static String version(double days, double draw) {
        if (draw < adoption(days + 4, 0.35)) {
            return FIXED;
        }
        if (draw < adoption(days + 6, 0.68)) {
            return REGRESSED;
        }
        return draw < adoption(days + 12, 0.92) ? BASELINE : OLDEST;
    }

    private static String build(String version) {
        return version.replace(".", "") + "0";
    }

    private static double adoption(double daysSinceRelease, double finalShare) {
        return finalShare * (1 - Math.exp(-Math.max(0, daysSinceRelease) / 1.5));
    }
}
