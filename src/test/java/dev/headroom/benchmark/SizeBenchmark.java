package dev.headroom.benchmark;

import static dev.headroom.benchmark.Workload.MIB;
import static org.awaitility.Awaitility.await;

import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Session;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;

/** The bytes stored for a session as the SDK sends it: ten minutes, in three batches of 20 snapshots with every field. */
public final class SizeBenchmark {
    private static final int SESSIONS = 20_000;

    private SizeBenchmark() {}

    public static void main(String[] args) throws IOException {
        try (var scratch = Scratch.create();
                var headroom = new HeadroomTarget(scratch.folder())) {
            long empty = headroom.storedBytes();
            IntStream.range(0, SESSIONS)
                    .parallel()
                    .forEach(number -> post(headroom.app, new Random(number * 0x9E3779B97F4A7C15L)));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> headroom.visibleEvents().orElseThrow() == 60L * SESSIONS);
            System.out.printf("%,d bytes a session%n", (headroom.storedBytes() - empty) / SESSIONS);
        }
    }

    private static void post(TestApp app, Random random) {
        long start = System.currentTimeMillis() - 600_000;
        Session session = Workload.session(UUID.randomUUID().toString(), start, random);
        for (int part = 0; part < 3; part++) {
            var batch = new TestBatch(session.id())
                    .startedAt(start)
                    .version(session.appVersion())
                    .limitMib(session.growthLimitBytes() / MIB)
                    .set("device", session.device());
            for (HeapSnapshot s :
                    Workload.events(32, start + part * 200_000L, random).heapSnapshots()) {
                var activity = new GcActivity(
                        10_000,
                        random.nextLong(5),
                        random.nextLong(400),
                        random.nextLong(2),
                        random.nextLong(90),
                        random.nextLong(60 * MIB));
                batch.event(
                        "heapSnapshots",
                        "at",
                        s.at(),
                        "usedBytes",
                        s.usedBytes(),
                        "committedBytes",
                        s.committedBytes(),
                        "foreground",
                        s.foreground(),
                        "screen",
                        s.screen(),
                        "nativeBytes",
                        random.nextLong(200 * MIB),
                        "anonBytes",
                        random.nextLong(400 * MIB),
                        "virtualBytes",
                        random.nextLong(16_000 * MIB),
                        "threads",
                        random.nextInt(150),
                        "gcActivity",
                        activity);
            }
            app.store(batch);
        }
    }
}
