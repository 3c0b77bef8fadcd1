package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.dumps.TestDumps;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What one client waits for each call that the other benchmarks leave out, at a usual size and at ten times that. */
public final class CallsBenchmark {
    private final TestApp app;
    private final Api api;
    private int calls;

    private CallsBenchmark(TestApp app) {
        this.app = app;
        api = app.api();
    }

    public static void main(String[] args) throws IOException {
        try (var scratch = Scratch.create()) {
            long start = System.nanoTime();
            try (var headroom = new HeadroomTarget(scratch.folder())) {
                System.out.printf(
                        "First start, which creates the database: %.1f s%n", (System.nanoTime() - start) / 1e9);
                new CallsBenchmark(headroom.app).run(scratch.folder());
            }
            start = System.nanoTime();
            try (var unused = new HeadroomTarget(scratch.folder())) {
                System.out.printf("Later start: %.1f s%n", (System.nanoTime() - start) / 1e9);
            }
        }
    }

    private void run(Path folder) {
        String trace = SimulatedTexts.Bug.CART_SINGLETON.trace(1_000_000);
        System.out.println("| Call, median in ms | Usual size | Usual | Ten times |\n|---|---|--:|--:|");
        time("Batch, gzip", 60, "snapshots", size -> batch(size, (batch, i) -> batch.snapshotMib(40 + i % 100)));
        time(
                "Batch of GC lines, gzip",
                60,
                "lines",
                size -> batch(size, (batch, i) -> batch.event("gcEvents", "line", SimulatedFiles.gcLine(i))));
        time("Leak report, gzip", 3, "traces", size -> batch(1, (batch, i) -> batch.leak(trace.repeat(size))));
        time("OTLP, protobuf", 50, "snapshots", this::otlp);
        time("One session's events", 500, "snapshots", this::session);
        time("Logcat upload", 2, "MB", this::logcat);
        time("Mapping upload", 20, "MB", this::mapping);
        time("Dump, upload to result", 20, "MB", size -> dump(folder.resolve("dump.hprof"), size));
    }

    /** {@code call} prepares, for a size, what is then timed. */
    private static void time(String name, int size, String unit, IntFunction<Runnable> call) {
        System.out.printf(
                "| %s | %d %s | %,.1f | %,.1f |%n",
                name,
                size,
                unit,
                Timing.of(call.apply(size)).p50(),
                Timing.of(call.apply(10 * size)).p50());
    }

    private Runnable batch(int events, BiConsumer<TestBatch, Integer> add) {
        var batch = new TestBatch();
        IntStream.range(0, events).forEach(i -> add.accept(batch, i));
        Iterator<byte[]> bodies = bodies(id -> Api.gzip(batch.set("session.id", id)));
        return () -> assertThat(app.post(bodies.next(), "Content-Encoding", "gzip")
                        .ok()
                        .get("stored")
                        .asInt())
                .isEqualTo(events);
    }

    private Runnable otlp(int records) {
        Iterator<byte[]> bodies = bodies(id -> {
            var logs = ScopeLogs.newBuilder();
            for (int i = 0; i < records; i++) {
                logs.addLogRecords(LogRecord.newBuilder()
                        .setEventName("headroom.heap_snapshot")
                        .setTimeUnixNano((System.currentTimeMillis() - i * 1000L) * 1_000_000)
                        .addAttributes(KeyValue.newBuilder()
                                .setKey("session.id")
                                .setValue(AnyValue.newBuilder().setStringValue(id)))
                        .addAttributes(KeyValue.newBuilder()
                                .setKey("headroom.used_bytes")
                                .setValue(AnyValue.newBuilder().setIntValue(100_000_000 + i))));
            }
            return LogsData.newBuilder()
                    .addResourceLogs(ResourceLogs.newBuilder().addScopeLogs(logs))
                    .build()
                    .toByteArray();
        });
        return () -> assertThat(api.send(
                        "POST", "/v1/logs", app.key(), bodies.next(), "Content-Type", "application/x-protobuf"))
                .matches(answer -> answer.status() == 200 && answer.body().isEmpty());
    }

    /** One for each timed call, with a new session's id. */
    private static Iterator<byte[]> bodies(Function<String, byte[]> body) {
        return IntStream.range(0, 2 * Timing.RUNS)
                .mapToObj(i -> body.apply(UUID.randomUUID().toString()))
                .toList()
                .iterator();
    }

    private Runnable session(int snapshots) {
        String id = UUID.randomUUID().toString();
        for (int sent = 0; sent < snapshots; sent += 10) {
            var batch = new TestBatch(id);
            IntStream.range(0, 10).forEach(batch::snapshotMib);
            app.store(batch);
        }
        return () -> assertThat(app.get("sessions/" + id).get("heapSnapshots").size())
                .isEqualTo(snapshots);
    }

    private Runnable logcat(int megabytes) {
        byte[] file =
                SimulatedFiles.lines(megabytes * 1_000_000, i -> SimulatedFiles.THREADTIME + SimulatedFiles.message(i));
        return () -> api.admin("POST", app.path("logcat"), changed(file)).ok();
    }

    private Runnable mapping(int megabytes) {
        byte[] file = SimulatedFiles.mapping(megabytes * 1_000_000);
        return () -> api.admin("PUT", app.path("mappings/2." + calls++), file).ok();
    }

    private Runnable dump(Path path, int megabytes) {
        byte[] file = DumpBenchmark.simulated(path, megabytes);
        return () -> {
            // Another app, so that the same dump is analysed again.
            TestApp owner = api.newApp();
            TestDumps.done(owner, TestDumps.upload(owner, DumpBenchmark.FROM_512M, file));
        };
    }

    /** The same log twice would count once, so its last line gets other digits. */
    private byte[] changed(byte[] log) {
        byte[] digits = Api.bytes("%04d".formatted(calls++));
        System.arraycopy(digits, 0, log, log.length - 1 - digits.length, digits.length);
        return log;
    }
}
