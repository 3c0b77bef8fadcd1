package dev.headroom.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shark.HeapAnalysisSuccess;
import shark.HeapAnalyzer;
import shark.IgnoredReferenceMatcher;
import shark.KeyedWeakReferenceFinder;
import shark.LeakTrace;
import shark.MetadataExtractor;
import shark.OnAnalysisProgressListener;
import shark.ReferencePattern.InstanceFieldPattern;

/** Runs the packaged jar against a loopback server that accepts everything. */
class ExampleAppIT {
    private final Queue<String> batches = new ConcurrentLinkedQueue<>();
    private HttpServer server;

    @TempDir
    Path folder;

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::accept);
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void leaksUntilItDiesAndSharkFindsWhy() throws Exception {
        assertThat(run("leak", "--dump")).isEqualTo(1);

        assertThat(folder.resolve("output")).content().containsSubsequence("session ", "dump sent", "OutOfMemoryError");
        assertThat(batches).anyMatch(batch -> batch.contains("\"message\":\"Java heap space"));
        assertThat(leaks())
                .hasSize(10)
                .allSatisfy(trace -> assertThat(trace.toString())
                        .contains("static Themes.SUBSCRIBERS", "╰→ dev.headroom.example.Gallery instance"));
    }

    @Test
    void staysHealthyOtherwise() throws Exception {
        assertThat(run("healthy", "--dump")).isZero();

        assertThat(batches).isNotEmpty().noneMatch(batch -> batch.contains("\"ooms\""));
        assertThat(leaks()).isEmpty();
    }

    @Test
    void namesAnOptionThatItCannotRead() throws Exception {
        assertThat(run("leak", "--millis=soon")).isEqualTo(2);

        assertThat(folder.resolve("output")).content().contains("--millis=soon", "Usage");
    }

    private int run(String mode, String option) throws Exception {
        Process app = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+UseG1GC",
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-jar",
                        "target/headroom-example.jar",
                        mode,
                        "http://127.0.0.1:" + server.getAddress().getPort(),
                        "key",
                        "--millis=200",
                        "--folder=" + folder.resolve("spool"),
                        option)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        try {
            assertThat(app.waitFor(60, TimeUnit.SECONDS)).isTrue();
            return app.exitValue();
        } finally {
            app.destroyForcibly();
        }
    }

    @SuppressWarnings("deprecation") // The overload that opens the file itself.
    private List<LeakTrace> leaks() {
        HeapAnalysisSuccess analysis =
                (HeapAnalysisSuccess) new HeapAnalyzer(OnAnalysisProgressListener.Companion.getNO_OP())
                        .analyze(
                                folder.resolve("received.hprof").toFile(),
                                KeyedWeakReferenceFinder.INSTANCE,
                                List.of(new IgnoredReferenceMatcher(
                                        new InstanceFieldPattern("leakcanary.KeyedWeakReference", "referent"))),
                                false,
                                List.of(),
                                MetadataExtractor.Companion.getNO_OP(),
                                null);
        return analysis.getApplicationLeaks().stream()
                .flatMap(leak -> leak.getLeakTraces().stream())
                .toList();
    }

    private void accept(HttpExchange exchange) throws IOException {
        try (exchange) {
            InputStream body = new GZIPInputStream(
                    new ByteArrayInputStream(exchange.getRequestBody().readAllBytes()));
            if (exchange.getRequestURI().getPath().equals("/api/v1/heap-dumps")) {
                Files.copy(body, folder.resolve("received.hprof"));
            } else {
                batches.add(new String(body.readAllBytes(), UTF_8));
            }
            byte[] answer = "{\"id\":\"1\",\"stored\":1}".getBytes(UTF_8);
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
        }
    }
}
