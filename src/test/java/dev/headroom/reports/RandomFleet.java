package dev.headroom.reports;

import dev.headroom.testing.TestBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random sessions, kept as plain lists so that a test can work out every figure exactly. */
final class RandomFleet {
    static final long HOUR = 3_600_000;

    record Snapshot(long at, long used, long nativeBytes, long blockingMillis, boolean foreground) {}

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
            boolean killed) {}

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
        String install = "i" + random.nextInt(12);
        List<TestBatch> own = Stream.generate(() -> new TestBatch(id)
                        .startedAt(start)
                        .limitMib(limitMib)
                        .version(version)
                        .set("device.apiLevel", apiLevel)
                        .set("device.model", model)
                        .set("device.installId", install))
                .limit(1 + random.nextInt(4))
                .toList();
        Supplier<TestBatch> any = () -> own.get(random.nextInt(own.size()));

        List<Snapshot> snapshots = new ArrayList<>();
        List<Collection> collections = new ArrayList<>();
        for (int i = random.nextInt(12); i > 0; i--) {
            var snapshot = new Snapshot(
                    start + random.nextLong(2 * HOUR),
                    pick(limit * 4 / 5, limit * 4 / 5 + 1, random.nextLong(limit), random.nextLong(limit * 6 / 5)),
                    random.nextLong(1L << 33),
                    random.nextInt(500),
                    random.nextInt(6) == 0);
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
                            "foreground",
                            snapshot.foreground(),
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
                "deviceClass",
                limitMib + "M",
                "appVersion",
                version,
                "apiLevel",
                String.valueOf(apiLevel),
                "model",
                model,
                "foreground",
                String.valueOf(snapshots.stream().anyMatch(Snapshot::foreground)));
        runs.add(new Run(
                dimensions,
                start,
                limit,
                install,
                snapshots,
                collections,
                kind,
                exited && importance <= 230 && kind == null));
        batches.addAll(own);
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
