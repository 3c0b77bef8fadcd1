package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Posts simulated logcat files and OTLP requests to the jar, with a 512 MiB heap. An argument picks logcat or otlp. */
public final class DoorsBenchmark {
    private static final int LOG_BYTES = 200_000_000;
    private static final String ART =
            "03-22 14:09:%02d.173  %d  4720 I m.example.shop: Background young concurrent copying GC freed 528863(22MB) AllocSpace objects, 2(104KB) LOS objects, 3%% free, %dMB/203MB, paused 412us,1.250ms total 102.692ms\n";
    private static final String DALVIK =
            "D/dalvikvm(%d): GC_FOR_ALLOC freed 512K, 9%% free %dK/9991K, paused 31ms, total 31ms\n";
    private static final String NOISE =
            "03-22 14:09:12.173  4711  4711 I Feed    : Displayed the feed for request 4711 after 312 ms, 24 items from the cache\n";

    private final JarServer server;
    private final Api api;

    private DoorsBenchmark(JarServer server) {
        this.server = server;
        api = server.api();
    }

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("headroom-benchmark");
        try (var server = new JarServer(folder, Map.of(), List.of("-Xmx512m"))) {
            var benchmark = new DoorsBenchmark(server);
            if (args.length == 0 || args[0].equals("logcat")) {
                benchmark.logcat();
            }
            if (args.length == 0 || args[0].equals("otlp")) {
                benchmark.otlp();
            }
            System.out.println("OutOfMemoryError in the server: " + server.log().contains("OutOfMemoryError"));
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    private void logcat() {
        log("threadtime, 1% GC lines", i -> i % 100 == 0 ? ART.formatted(i % 60, 4711, i % 200) : NOISE);
        log("threadtime, only GC lines", i -> ART.formatted(i % 60, 4711, i % 200));
        log("brief, only Dalvik GC lines", i -> DALVIK.formatted(4711, i % 9000));
        log("the same, 100 processes in turn", i -> DALVIK.formatted(1 + i % 100, i % 9000));
    }

    private void log(String name, IntFunction<String> line) {
        List<byte[]> lines =
                IntStream.range(0, 9000).mapToObj(line).map(Api::bytes).toList();
        var file = new ByteArrayOutputStream(LOG_BYTES + 1000);
        for (int i = 0; file.size() < LOG_BYTES; i++) {
            file.writeBytes(lines.get(i % lines.size()));
        }
        byte[] bytes = file.toByteArray();
        for (String run : List.of(name, "  again, to another app")) {
            String path = api.newApp().path("logcat");
            time(
                    run,
                    bytes.length / 1e6,
                    "MB",
                    () -> api.admin("POST", path, bytes).ok());
        }
    }

    private void otlp() {
        for (int run = 0; run < 2; run++) {
            export("snapshots, 10 a request", 3000, i -> request("session " + i, "headroom.heap_snapshot", 10), 10);
            export("snapshots, 500 a request", 200, i -> request("session " + i, "headroom.heap_snapshot", 500), 500);
            export("ignored records, 500 a request", 1000, i -> request("session " + i, "app.jank", 500), 500);
        }
        int count = (4 << 20) / 2 - 10;
        byte[] tiny = request(Collections.nCopies(count, LogRecord.getDefaultInstance()));
        export("empty records, 4 MiB a request", 8, i -> tiny, count);
    }

    private void export(String name, int requests, IntFunction<byte[]> request, int recordsEach) {
        String key = api.newApp().key();
        List<byte[]> bodies = IntStream.range(0, requests).mapToObj(request).toList();
        ExecutorService clients = Executors.newFixedThreadPool(Math.min(16, requests / 2));
        time(
                name,
                (double) requests * recordsEach / 1000,
                "thousand records",
                () -> bodies.stream()
                        .map(body -> CompletableFuture.supplyAsync(
                                () -> api.send("POST", "/v1/logs", key, body, "Content-Type", "application/x-protobuf"),
                                clients))
                        .toList()
                        .forEach(answer -> assertThat(answer.join())
                                .matches(response -> response.status() == 200
                                        && response.body().isEmpty())));
        clients.shutdown();
    }

    private static byte[] request(String session, String event, int records) {
        long now = System.currentTimeMillis();
        return request(IntStream.range(0, records)
                .mapToObj(i -> LogRecord.newBuilder()
                        .setEventName(event)
                        .setTimeUnixNano((now - i * 1000L) * 1_000_000)
                        .addAttributes(KeyValue.newBuilder()
                                .setKey("session.id")
                                .setValue(AnyValue.newBuilder().setStringValue(session)))
                        .addAttributes(KeyValue.newBuilder()
                                .setKey("headroom.used_bytes")
                                .setValue(AnyValue.newBuilder().setIntValue(100_000_000 + i)))
                        .build())
                .toList());
    }

    private static byte[] request(List<LogRecord> records) {
        return LogsData.newBuilder()
                .addResourceLogs(ResourceLogs.newBuilder()
                        .addScopeLogs(ScopeLogs.newBuilder().addAllLogRecords(records)))
                .build()
                .toByteArray();
    }

    private void time(String name, double amount, String unit, Runnable job) {
        double cpu = cpuSeconds();
        long start = System.nanoTime();
        job.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.printf(
                "%-32s %7.1f %s a second, %7.1f a CPU second%n",
                name, amount / seconds, unit, amount / (cpuSeconds() - cpu));
    }

    /** Of the server and its database. */
    private double cpuSeconds() {
        return Stream.concat(
                                Stream.of(server.process().toHandle()),
                                server.process().descendants())
                        .mapToLong(process -> process.info()
                                .totalCpuDuration()
                                .orElse(Duration.ZERO)
                                .toMillis())
                        .sum()
                / 1000.0;
    }
}
