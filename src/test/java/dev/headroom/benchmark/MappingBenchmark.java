package dev.headroom.benchmark;

import static org.awaitility.Awaitility.await;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Uploads a simulated mapping of 200 MB for a version that has 5,000 leak reports, while one client posts more. Prints
 * how long its batches took before and meanwhile.
 */
public final class MappingBenchmark {
    private static final int REPORTS = 5000;
    private static final int BUGS = 50;

    private MappingBenchmark() {}

    public static void main(String[] args) throws Exception {
        try (var scratch = Scratch.create();
                var headroom = new HeadroomTarget(scratch.folder())) {
            TestApp app = headroom.app;
            byte[] file = SimulatedFiles.mapping(200_000_000);
            IntStream.range(0, REPORTS - 500).parallel().forEach(i -> app.store(report(i)));
            post("Before", app, sent -> sent < 500);

            long start = System.nanoTime();
            var upload = CompletableFuture.runAsync(() -> {
                JsonNode stored =
                        app.api().admin("PUT", app.path("mappings/1.0"), file).ok();
                System.out.printf(
                        "%s classes, answered after %.1f s%n",
                        stored.get("classes"), (System.nanoTime() - start) / 1e9);
                await().atMost(Duration.ofMinutes(5))
                        .until(() -> app.get("leaks").findValuesAsString("leakingClass").stream()
                                .allMatch(name -> name.startsWith("com.example.")));
                System.out.printf("Regrouped after %.1f s%n", (System.nanoTime() - start) / 1e9);
            });
            post("Meanwhile", app, sent -> !upload.isDone());
            upload.join();
        }
    }

    private static void post(String phase, TestApp app, Predicate<Integer> goOn) throws InterruptedException {
        List<Long> millis = new ArrayList<>();
        while (goOn.test(millis.size())) {
            long start = System.nanoTime();
            app.store(report(millis.size()));
            millis.add((System.nanoTime() - start) / 1_000_000);
            Thread.sleep(10);
        }
        Collections.sort(millis);
        int count = millis.size();
        System.out.printf(
                "%s: %d batches, median %d ms, p99 %d ms, slowest %d ms%n",
                phase, count, millis.get(count / 2), millis.get(count * 99 / 100), millis.get(count - 1));
    }

    private static TestBatch report(int i) {
        return new TestBatch().leak("""
                %d bytes retained by leaking objects
                ┬───
                │ GC Root: System class
                │
                ├─ p%d.a class
                │    Leaking: NO (a class is never leaking)
                │    ↓ static a.a
                │               ~
                ╰→ p7.b instance
                     Leaking: YES (Activity#mDestroyed is true)
                """.formatted(1000 + i, i % BUGS));
    }
}
