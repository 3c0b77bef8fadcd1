package dev.headroom.reports;

import dev.headroom.testing.TestBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random sessions, kept as plain lists so that a test can work out every figure exactly. */
final class RandomFleet {
    static final long HOUR = 3_600_000;

    record Snapshot(long at, long used, long nativeBytes, long blockingMillis, String state) {
        Map<String, String> dimensions() {
            return Map.of(
                    "state",
                    state,
                    "foreground",
                    state.equals("unknown") ? state : String.valueOf(state.equals("foreground")));
        }
    }

    record Collection(long at, String cause, long pause, long total) {
        long stall() {
            return cause.equals("Alloc") ? total : pause;
        }
    }

    record Run(
            Map<String, String> dimensions,
            long start,
            long limit,
            String install,
            List<Snapshot> snapshots,
            List<Collection> collections,
            String oomKind,
            boolean killed,
            String exit) {}

    final List<Run> runs = new ArrayList<>();
    final List<TestBatch> batches = new ArrayList<>();

    private final Random random;

    RandomFleet(Random random, long now) {
        this.random = random;
        for (int i = 0; i < 60; i++) {
            addSession("s" + i, now - 3 * HOUR - random.nextLong(70 * HOUR));
        }
    }

    private void addSession(String id, long start) {
        long limitMib = pick(192, 256, 512);
        long limit = limitMib << 20;
        int apiLevel = pick(28, 34);
        String version = pick("1.9", "1.10");
        String model = pick("A", "B", "C");
        String maker = pick("Acme", "Bolt", null);
        String build = pick("41", "42", null);
        String environment = pick("production", "production", "beta", "debug");
        String install = "i" + random.nextInt(12);
        List<TestBatch> own = Stream.generate(() -> new TestBatch(id)
                        .startedAt(start)
                        .limitMib(limitMib)
                        .version(version)
                        .set("device.apiLevel", apiLevel)
                        .set("device.model", model)
                        .set("device.manufacturer", maker)
                        .set("app.build", build)
                        .set("app.environment", environment)
                        .set("device.installId", install))
                .limit(1 + random.nextInt(4))
                .toList();
        Supplier<TestBatch> any = () -> own.get(random.nextInt(own.size()));

        // Any batch may be the one that brings an attribute.
        String arm = pick("A", "B", null);
        String flag = pick("on", null);
        own.get(0).set("session.attributes", attributes(arm, null));
        own.get(own.size() - 1)
                .set("session.attributes", own.size() == 1 ? attributes(arm, flag) : attributes(null, flag));

        List<Snapshot> snapshots = new ArrayList<>();
        List<Collection> collections = new ArrayList<>();
        for (int i = random.nextInt(12); i > 0; i--) {
            var snapshot = new Snapshot(
                    start + random.nextLong(2 * HOUR),
                    pick(limit * 4 / 5, limit * 4 / 5 + 1, random.nextLong(limit), random.nextLong(limit * 6 / 5)),
                    random.nextLong(1L << 33),
                    random.nextInt(500),
                    pick("foreground", "service", "background", "background", "cached", "unknown"));
            snapshots.add(snapshot);
            any.get()
                    .event(
                            "heapSnapshots",
                            "at",
                            snapshot.at(),
                            "usedBytes",
                            snapshot.used(),
                            "nativeBytes",
                            snapshot.nativeBytes(),
                            "state",
                            snapshot.state(),
                            "gcActivity",
                            Map.of("elapsedMillis", 30_000, "blockingTimeMillis", snapshot.blockingMillis()));
            var gc = new Collection(
                    start + random.nextLong(2 * HOUR),
                    pick("Alloc", "Background"),
                    pick(0, 16_000, 16_001, random.nextInt(30_000)),
                    random.nextInt(900_000));
            collections.add(gc);
            any.get()
                    .event(
                            "gcEvents",
                            "at",
                            gc.at(),
                            "cause",
                            gc.cause(),
                            "pauseMicros",
                            gc.pause(),
                            "totalMicros",
                            gc.total());
        }
        String kind = null;
        for (int thread = pick(0, 0, 1, 5); thread > 0; thread--) {
            // The last one made is the earliest.
            boolean fatal = random.nextInt(4) > 0;
            boolean heap = random.nextBoolean();
            any.get()
                    .event(
                            "ooms",
                            "at",
                            start + thread,
                            "fatal",
                            fatal,
                            "message",
                            heap ? "Java heap space" : "unable to create native thread");
            kind = !fatal ? kind : heap ? "heap_exhausted" : "thread";
        }
        int importance = pick(100, 230, 400, 400);
        boolean exited = apiLevel >= 30 && random.nextBoolean();
        if (exited) {
            any.get().event("exits", "reason", 3, "importance", importance);
        }
        var dimensions = Map.of(
                "deviceClass", limitMib + "M",
                "appVersion", version,
                "apiLevel", String.valueOf(apiLevel),
                "model", model,
                "environment", environment,
                "manufacturer", Objects.toString(maker, "unknown"),
                "build", Objects.toString(build, "unknown"),
                "attribute.arm", Objects.toString(arm, "unknown"),
                "attribute.flag", Objects.toString(flag, "unknown"),
                "foreground",
                        String.valueOf(snapshots.stream()
                                .anyMatch(snapshot -> snapshot.state().equals("foreground"))));
        String exit = (kind == null ? "low_memory " : "oom ")
                + (importance == 100 ? "foreground" : importance == 230 ? "service" : "cached");
        runs.add(new Run(
                dimensions,
                start,
                limit,
                install,
                snapshots,
                collections,
                kind,
                exited && importance <= 230 && kind == null,
                exited ? exit : null));
        batches.addAll(own);
    }

    private static Map<String, String> attributes(String arm, String flag) {
        Map<String, String> attributes = new HashMap<>();
        attributes.put("arm", arm);
        attributes.put("flag", flag);
        return attributes;
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
