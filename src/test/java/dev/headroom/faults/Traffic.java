package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Clients that behave as the SDK does: each sends a batch again until it is acknowledged, and never after. So if the
 * reports match their totals, nothing acknowledged was lost and nothing counted twice.
 */
final class Traffic implements AutoCloseable {
    private static final int CLIENTS = 8;
    private static final int MAX_SESSIONS = 200_000;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
    private final List<CompletableFuture<Void>> clients;
    private final Set<Integer> statuses = ConcurrentHashMap.newKeySet();
    private final AtomicInteger sessions = new AtomicInteger();
    private final AtomicInteger unavailable = new AtomicInteger();
    private final AtomicInteger duplicates = new AtomicInteger();
    private final TestApp app;
    private final Clock clock;
    private volatile boolean finishing;
    private volatile boolean closed;

    Traffic(TestApp app, Clock clock) {
        this.app = app;
        this.clock = clock;
        clients = Stream.generate(() -> CompletableFuture.runAsync(this::run, pool))
                .limit(CLIENTS)
                .toList();
    }

    /** Waits until many more sessions have been acknowledged whole. */
    void awaitProgress() {
        int goal = sessions.get() + 5 * CLIENTS;
        await().atMost(PATIENCE).until(() -> sessions.get() >= goal);
    }

    /** Runs a fault, and waits until a client has been told 503. */
    void awaitUnavailable(Callable<?> fault) throws Exception {
        int before = unavailable.get();
        fault.call();
        await().atMost(PATIENCE).until(() -> unavailable.get() > before);
    }

    int duplicates() {
        return duplicates.get();
    }

    void finishAndCheck() {
        finishing = true;
        clients.forEach(client ->
                client.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join());
        assertThat(statuses).isSubsetOf(200, 503);
        int total = sessions.get();
        await().atMost(PATIENCE).untilAsserted(() -> {
            JsonNode rate = app.groups("oom-rate?groupBy=&from=0").path(0);
            JsonNode heap = app.groups("heap-utilization?groupBy=&from=0").path(0);
            assertThat(List.of(
                            rate.path("sessions"),
                            rate.path("oomSessions"),
                            heap.path("snapshots"),
                            heap.at("/sessionPeak/sessions")))
                    .map(count -> count.asInt(0))
                    .containsExactly(total, total, 3 * total, total);
            assertThat(heap.at("/sessionPeak/shareOver80").asDouble()).isOne();
        });
    }

    /** Each session changes its state, its peak and its fate after it was first counted. */
    private void run() {
        while (!finishing && sessions.get() < MAX_SESSIONS) {
            String id = UUID.randomUUID().toString();
            long start = clock.millis() - 1000;
            send(new TestBatch(id).startedAt(start).snapshotMib(50));
            send(new TestBatch(id).startedAt(start).event("heapSnapshots", "usedBytes", 100 << 20, "foreground", true));
            send(new TestBatch(id).startedAt(start).snapshotMib(250).oom());
            sessions.incrementAndGet();
        }
    }

    private void send(TestBatch batch) {
        while (!closed) {
            try {
                Api.Response response = app.post(batch);
                statuses.add(response.status());
                if (response.status() == 200) {
                    duplicates.addAndGet(response.json().get("duplicate").asBoolean() ? 1 : 0);
                    return;
                }
                unavailable.addAndGet(
                        response.headers().firstValue("Retry-After").isPresent() ? 1 : 0);
            } catch (UncheckedIOException e) {
                // The service is down.
            }
            LockSupport.parkNanos(50_000_000);
        }
    }

    @Override
    public void close() {
        finishing = true;
        closed = true;
        pool.shutdown();
    }
}
