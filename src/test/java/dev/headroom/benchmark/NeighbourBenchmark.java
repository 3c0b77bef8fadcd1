package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a quiet app waits for its posts, while another posts batches near the largest allowed from eight threads. */
public final class NeighbourBenchmark {
    private static final int SENDERS = 8;
    private static final Duration PHASE = Duration.ofSeconds(8);
    private static final String TRACE = SimulatedTexts.Bug.CART_SINGLETON.trace(1_000_000);

    private final TestApp quiet;

    private NeighbourBenchmark(TestApp quiet) {
        this.quiet = quiet;
    }

    public static void main(String[] args) throws IOException {
        try (var scratch = Scratch.create();
                var headroom = new HeadroomTarget(scratch.folder())) {
            var benchmark = new NeighbourBenchmark(headroom.app);
            System.out.println("| Beside batches of | Median, ms | p95 |\n|---|--:|--:|");
            benchmark.timeQuietApp("Nothing");
            benchmark.timeBeside(5000, "snapshots", batch -> batch.snapshotMib(100));
            benchmark.timeBeside(5000, "distinct stacks", NeighbourBenchmark::withNewStack);
            benchmark.timeBeside(1500, "distinct leak traces", NeighbourBenchmark::withNewTrace);
        }
    }

    private void timeBeside(int events, String kind, UnaryOperator<TestBatch> addEvent) {
        // An app of its own, so that no earlier flood has used up its budget for text.
        TestApp busy = quiet.api().newApp();
        var done = new AtomicBoolean();
        var answers = new AtomicInteger();
        Instant latestEnd = Instant.now().plus(PHASE.multipliedBy(3));
        Runnable send = () -> {
            while (!done.get() && Instant.now().isBefore(latestEnd)) {
                var batch = new TestBatch();
                for (int i = 0; i < events; i++) {
                    batch = addEvent.apply(batch);
                }
                assertThat(busy.post(batch).status()).isIn(200, 429, 503);
                answers.incrementAndGet();
            }
        };
        List<CompletableFuture<Void>> senders = Stream.generate(
                        () -> CompletableFuture.runAsync(send, task -> new Thread(task).start()))
                .limit(SENDERS)
                .toList();
        await().atMost(PHASE).until(() -> answers.get() >= SENDERS);
        timeQuietApp("%,d %s".formatted(events, kind));
        done.set(true);
        senders.forEach(CompletableFuture::join);
    }

    private void timeQuietApp(String beside) {
        Timing timing = Timing.of(() -> quiet.store(withNewTrace(withNewStack(new TestBatch()))), PHASE);
        System.out.printf("| %s | %.0f | %.0f |%n", beside, timing.p50(), timing.p95());
    }

    private static TestBatch withNewStack(TestBatch batch) {
        String stack = "java.lang.OutOfMemoryError\n"
                + "\tat com.example.%s.load(Feed.java:1)\n".formatted(newName()).repeat(8);
        return batch.event("ooms", "message", "Java heap space", "stackTrace", stack);
    }

    private static TestBatch withNewTrace(TestBatch batch) {
        return batch.leak(TRACE.replace("com.example", "com." + newName()));
    }

    private static String newName() {
        return "p" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    }
}
