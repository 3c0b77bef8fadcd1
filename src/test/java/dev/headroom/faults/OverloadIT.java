package dev.headroom.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.http.Body;
import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.RawRequests;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One jar with a 512 MiB heap, which exits if it ever runs out. */
class OverloadIT {
    private static JarServer server;

    private final TestApp app = server.api().newApp();

    @RegisterExtension
    private final RawRequests requests = new RawRequests(server.api());

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = new JarServer(
                folder,
                Map.of("SPRING_DATASOURCE_URL", TestDatabase.create().url()),
                List.of("-Xmx512m", "-XX:+UseParallelGC", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void slowSendersHoldNoThread() throws IOException {
        try (var traffic = new Traffic(app, Clock.systemUTC())) {
            for (int i = 0; i < 400; i++) {
                stall(app.key(), 2000, 10);
                stall("revoked", 2000, 10);
            }
            for (Socket refused : List.of(requests.get(1), requests.get(799))) {
                assertThat(wholeAnswer(refused)).startsWith("HTTP/1.1 401");
            }
            traffic.awaitProgress();
            traffic.finishAndCheck();
            assertThat(app.api().readiness()).isEqualTo(200);
        }
    }

    @Test
    void largeStalledBodiesAreRefusedWhileSmallOnesPass() throws IOException {
        for (int i = 0; i < 40; i++) {
            stall(app.key(), Body.MAX_BYTES, 3 << 20);
        }
        assertThat(wholeAnswer(requests.get(39))).startsWith("HTTP/1.1 503").contains("Retry-After");
        app.store(new TestBatch());
        String large = " ".repeat(3 << 20) + new String(Api.bytes(new TestBatch()), UTF_8);
        server.api().newApp().post(large).ok();

        requests.hangUp();
        await("the memory comes back before the bodies would time out")
                .atMost(Duration.ofSeconds(10))
                .until(() -> app.post(large).status() == 200);
    }

    @Test
    void oneAppsSmallStalledBodiesLeaveMemoryForAnotherApp() throws IOException {
        TestApp quiet = server.api().newApp();
        for (int i = 0; i < 800; i++) {
            stall(app.key(), 60_000, 10);
        }

        assertThat(wholeAnswer(requests.get(799))).startsWith("HTTP/1.1 503");
        quiet.store(new TestBatch().snapshotMib(1));
    }

    @Test
    void theLargestAnswersAtOnceFitTheHeap() {
        TestApp quiet = server.api().newApp();
        for (int batches = 0; batches < 10; batches++) {
            var batch = new TestBatch();
            for (int i = 0; i < 50; i++) {
                String name = "Screen" + batches + "_" + i;
                String stack = ("\tat com.example." + name + ".draw(Unknown Source:1)\n").repeat(1200);
                batch.event("ooms", "message", "Java heap space", "screen", name, "stackTrace", stack);
            }
            app.store(batch);
        }
        ExecutorService readers = Executors.newFixedThreadPool(16);
        List<CompletableFuture<Integer>> answers = IntStream.range(0, 16)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> app.api().get(app.path("ooms?limit=500")).status(), readers))
                .toList();
        do {
            quiet.store(new TestBatch().oom());
            quiet.get("ooms");
        } while (!answers.stream().allMatch(CompletableFuture::isDone));
        readers.shutdown();

        assertThat(answers).map(CompletableFuture::join).contains(200).isSubsetOf(200, 503);
    }

    @Test
    void aBodyPastTheLimitIsRefusedBeforeItIsSent() throws IOException {
        assertThat(wholeAnswer(stall(app.key(), 1L << 40, 0))).startsWith("HTTP/1.1 413");
        assertThat(app.post(new byte[5 * Body.MAX_BYTES]).problem(413)).contains("4 MiB");
    }

    @Test
    void aRefusedChunkedBodyLeavesTheConnectionUsable() throws IOException {
        Socket socket = requests.send("""
                POST /api/v1/batches HTTP/1.1
                Host: localhost
                Transfer-Encoding: chunked

                2
                {}
                0

                GET /actuator/health/liveness HTTP/1.1
                Host: localhost
                Connection: close

                """.replace("\n", "\r\n"));

        assertThat(wholeAnswer(socket)).containsSubsequence("HTTP/1.1 401", "HTTP/1.1 200");
    }

    @Test
    void aFloodOfTheLargestBatchesIsCountedOrRefused() {
        String trace = SimulatedTexts.Bug.CART_SINGLETON.trace(1);
        byte[] bomb = Api.gzip(new byte[64 << 20]);
        ExecutorService pool = Executors.newFixedThreadPool(64);
        List<CompletableFuture<Integer>> answers = IntStream.range(0, 192)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> {
                            var batch = new TestBatch();
                            for (int i = 0; i < 4999; i++) {
                                // Spread over 600 hours, each batch makes as many rollup cells.
                                batch.event(
                                        "heapSnapshots",
                                        "at",
                                        System.currentTimeMillis() - i % 600 * 3_600_000L,
                                        "usedBytes",
                                        i * 50_000L,
                                        "screen",
                                        "s".repeat(100) + n + "/" + i,
                                        "nativeBytes",
                                        i * 999L);
                            }
                            return app.post(
                                            n % 4 == 0 ? bomb : Api.gzip(batch.leak(trace.repeat(2000))),
                                            "Content-Encoding",
                                            "gzip")
                                    .status();
                        },
                        pool))
                .toList();
        do {
            assertThat(app.api().readiness()).isEqualTo(200);
            app.get("heap-utilization");
        } while (!answers.stream().allMatch(CompletableFuture::isDone));
        Map<Integer, Long> statuses =
                answers.stream().collect(Collectors.groupingBy(CompletableFuture::join, Collectors.counting()));
        pool.shutdown();

        assertThat(statuses.keySet()).contains(200).isSubsetOf(200, 413, 503);
        await().untilAsserted(() -> assertThat(
                        app.groups("heap-utilization?from=0").at("/0/snapshots").asLong(0))
                .isEqualTo(statuses.get(200) * 4999));
    }

    /** Sends the start of a request, and no more. */
    private Socket stall(String key, long declared, int sent) throws IOException {
        Socket socket = requests.begin("POST", "/api/v1/batches", key, declared);
        socket.getOutputStream().write(" ".repeat(sent).getBytes(UTF_8));
        return socket;
    }

    /** Reads until the server hangs up, which it would not do for 20 seconds if a thread were waiting for the body. */
    private static String wholeAnswer(Socket socket) throws IOException {
        socket.setSoTimeout(15_000);
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
}
