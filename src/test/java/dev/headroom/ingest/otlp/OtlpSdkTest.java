package dev.headroom.ingest.otlp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import dev.headroom.text.Samples;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.logs.LogRecordBuilder;
import io.opentelemetry.exporter.otlp.http.logs.OtlpHttpLogRecordExporter;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.data.LogRecordData;
import io.opentelemetry.sdk.resources.Resource;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** OpenTelemetry's own SDK and exporter as the client, emitting what its Android agent emits. */
class OtlpSdkTest {
    private static final Attributes AGENT = Attributes.builder()
            .put("service.version", "8.4.1")
            .put("device.manufacturer", "Acme")
            .put("device.model.identifier", "A10")
            .put("android.os.api_level", "29")
            .put("app.installation.id", "a1f4")
            .build();

    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();
    private final List<LogRecordData> emitted = new ArrayList<>();
    private final Instant start = Instant.now().minusSeconds(600).truncatedTo(ChronoUnit.MILLIS);
    private Attributes resource =
            AGENT.toBuilder().put("headroom.growth_limit_bytes", 256L << 20).build();

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "none"})
    void givesTheOomRateOfAnAppThatUsesTheAgent(String compression) {
        double ignoredBefore = ignored();
        for (String session : List.of("healthy", "dead", "wrapped", "npe")) {
            event(session, "session.start").emit();
        }
        crash("dead", "app.crash", new OutOfMemoryError(Samples.FULL_HEAP));
        crash(
                "wrapped",
                "device.crash",
                new IllegalStateException("Too many open files", new OutOfMemoryError(Samples.NO_THREAD)));
        crash("npe", "app.crash", new NullPointerException("While guarding against an OutOfMemoryError"));
        event("never announced", "app.jank").emit();
        record().setBody("A plain log line").emit();

        assertThat(export(compression, app.key(), emitted).isSuccess()).isTrue();

        server.rollUp();
        JsonNode group = app.groups("oom-rate?origin=otlp").get(0);
        assertThat(group.get("deviceClass").asString()).isEqualTo("256M");
        assertThat(group.get("sessions").asInt()).isEqualTo(5);
        assertThat(group.get("oomSessions").asInt()).isEqualTo(2);
        assertThat(group.at("/byKind/heap_exhausted").asInt()).isOne();
        assertThat(group.at("/byKind/thread").asInt()).isOne();
        JsonNode dead = app.get("sessions/dead");
        assertThat(Stream.of(
                                "appVersion",
                                "manufacturer",
                                "model",
                                "apiLevel",
                                "installId",
                                "ooms/0/screen",
                                "ooms/0/requestedBytes")
                        .map(field -> dead.at("/" + field).asString()))
                .containsExactly("8.4.1", "Acme", "A10", "29", "a1f4", "Feed", "4096");
        assertThat(ignored() - ignoredBefore).isEqualTo(3);
    }

    @Test
    void withoutTheAttributeTheClassIsUnknown() {
        resource = AGENT;
        crash("dead", "app.crash", new OutOfMemoryError(Samples.FULL_HEAP));
        export(emitted);

        assertThat(app.get("sessions/dead").get("deviceClass").asString()).isEqualTo("unknown");
    }

    @Test
    void readsEveryFieldOfSnapshotsAndCollections() {
        List<String> snapshot = List.of(
                "usedBytes",
                "committedBytes",
                "largeObjectBytes",
                "nativeBytes",
                "anonBytes",
                "virtualBytes",
                "threads",
                "fileDescriptors",
                "gcActivity/elapsedMillis",
                "gcActivity/count",
                "gcActivity/timeMillis",
                "gcActivity/blockingCount",
                "gcActivity/blockingTimeMillis",
                "gcActivity/allocatedBytes");
        List<String> gc = List.of("pauseMicros", "totalMicros", "freedBytes", "usedAfterBytes", "heapSizeBytes");
        event("s", "headroom.heap_snapshot")
                .setAllAttributes(
                        numbered(snapshot).put("headroom.foreground", true).build())
                .emit();
        event("s", "headroom.gc")
                .setTimestamp(start)
                .setAllAttributes(numbered(gc).put("headroom.cause", "Alloc").build())
                .emit();
        event("s", "headroom.gc")
                .setAttribute("headroom.line", "GC_FOR_ALLOC freed 512K, 9% free 9100K/9991K, paused 31ms, total 31ms")
                .emit();
        export(emitted);

        JsonNode session = app.get("sessions/s");
        snapshot.forEach(
                field -> assertThat(session.at("/heapSnapshots/0/" + field).asInt())
                        .as(field)
                        .isEqualTo(snapshot.indexOf(field)));
        gc.forEach(field ->
                assertThat(session.at("/gcEvents/0/" + field).asInt()).as(field).isEqualTo(gc.indexOf(field)));
        assertThat(session.at("/heapSnapshots/0/screen").asString()).isEqualTo("Feed");
        assertThat(session.get("foreground").asBoolean()).isTrue();
        assertThat(session.at("/gcEvents/1/pauseMicros").asInt()).isEqualTo(31_000);
        assertThat(session.get("startedAt").asString()).isEqualTo(start.toString());
    }

    @Test
    void aRecordCountsOnceInAnyGrouping() {
        int snapshots = 700;
        for (int i = 0; i < snapshots; i++) {
            // A nanosecond apart, and otherwise the same.
            event("s", "headroom.heap_snapshot")
                    .setTimestamp(start.plusNanos(i))
                    .setObservedTimestamp(start)
                    .setAttribute("headroom.used_bytes", 1000L)
                    .emit();
        }
        crash("s", "app.crash", new OutOfMemoryError(Samples.FULL_HEAP));
        Collections.shuffle(emitted, new Random(1));

        export(emitted.subList(0, 100));
        export(emitted.subList(50, 300));
        Collections.reverse(emitted);
        export(emitted);
        export(emitted);

        assertThat(app.get("sessions/s").get("heapSnapshots")).hasSize(snapshots);
        assertThat(app.get("sessions/s").get("ooms")).hasSize(1);
        server.rollUp();
        assertThat(app.groups("heap-utilization").at("/0/snapshots").asInt()).isEqualTo(snapshots);
        assertThat(app.groups("oom-rate").at("/0/sessions").asInt()).isOne();
    }

    @Test
    void theExporterHearsOfAWrongKey() {
        event("s", "session.start").emit();

        CompletableResultCode result = export("gzip", "wrong", emitted);

        assertThat(result.isDone() && !result.isSuccess()).isTrue();
        assertThat(app.get("sessions").get("sessions")).isEmpty();
    }

    /** Each field as its attribute, with its place in the list as its value. */
    private static AttributesBuilder numbered(List<String> fields) {
        AttributesBuilder attributes = Attributes.builder();
        fields.forEach(field -> attributes.put(
                "headroom." + field.replace('/', '.').replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT),
                fields.indexOf(field)));
        return attributes;
    }

    private void crash(String session, String name, Throwable thrown) {
        var trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        event(session, name)
                .setAttribute("exception.type", thrown.getClass().getName())
                .setAttribute("exception.message", thrown.getMessage())
                .setAttribute("exception.stacktrace", trace.toString())
                .emit();
    }

    private LogRecordBuilder event(String session, String name) {
        return record().setEventName(name).setAttribute("session.id", session).setAttribute("app.screen.name", "Feed");
    }

    private LogRecordBuilder record() {
        return SdkLoggerProvider.builder()
                .setResource(Resource.create(resource))
                .addLogRecordProcessor((context, record) -> emitted.add(record.toLogRecordData()))
                .build()
                .get("test")
                .logRecordBuilder();
    }

    private void export(List<LogRecordData> records) {
        assertThat(export("gzip", app.key(), records).isSuccess()).isTrue();
    }

    private CompletableResultCode export(String compression, String key, List<LogRecordData> records) {
        try (var exporter = OtlpHttpLogRecordExporter.builder()
                .setEndpoint(app.api().url() + "/v1/logs")
                .addHeader("Authorization", "Bearer " + key)
                .setCompression(compression)
                .setTimeout(Duration.ofMinutes(1))
                .build()) {
            return exporter.export(records).join(1, TimeUnit.MINUTES);
        }
    }

    private double ignored() {
        return server.bean(MeterRegistry.class)
                .get("headroom.otlp.records.ignored")
                .counter()
                .count();
    }
}
