package dev.headroom.ingest.otlp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.headroom.database.Retention;
import dev.headroom.http.Refusal;
import dev.headroom.http.Shares;
import dev.headroom.testing.Api;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.ArrayValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import java.io.IOException;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class OtlpReadingTest {
    private static final long NOW = 1_800_000_000_000L;

    @Property(tries = 200, seed = "1")
    void jsonBecomesWhatProtobufWouldWrite(
            @ForAll long nanos,
            @ForAll String text,
            @ForAll long whole,
            @ForAll double decimal,
            @ForAll boolean flag,
            @ForAll @Size(8) byte[] bytes)
            throws IOException {
        List<Object> values = List.of(
                Map.of("stringValue", text),
                Map.of("intValue", flag ? whole : String.valueOf(whole)),
                Map.of("doubleValue", decimal),
                Map.of("boolValue", flag),
                Map.of("bytesValue", (flag ? Base64.getEncoder() : Base64.getUrlEncoder()).encodeToString(bytes)));
        Map<String, Object> record = Map.of(
                "timeUnixNano",
                Long.toUnsignedString(nanos),
                "severityNumber",
                flag ? 9 : "SEVERITY_NUMBER_INFO",
                "flags",
                1,
                "spanId",
                HexFormat.of().formatHex(bytes),
                "body",
                Map.of("arrayValue", Map.of("values", values)));
        byte[] json = Api.bytes(Map.of(
                "resourceLogs", List.of(Map.of("scopeLogs", List.of(Map.of("logRecords", List.of(record)))))));

        var array = ArrayValue.newBuilder()
                .addValues(AnyValue.newBuilder().setStringValue(text))
                .addValues(AnyValue.newBuilder().setIntValue(whole))
                .addValues(AnyValue.newBuilder().setDoubleValue(decimal))
                .addValues(AnyValue.newBuilder().setBoolValue(flag))
                .addValues(AnyValue.newBuilder().setBytesValue(ByteString.copyFrom(bytes)));
        assertThat(LogsData.parseFrom(OtlpJson.toProtobuf(json, json.length)))
                .isEqualTo(request(List.of(LogRecord.newBuilder()
                        .setTimeUnixNano(nanos)
                        .setSeverityNumberValue(9)
                        .setFlags(1)
                        .setSpanId(ByteString.copyFrom(bytes))
                        .setBody(AnyValue.newBuilder().setArrayValue(array))
                        .build())));
    }

    @Property(tries = 2000, seed = "1")
    void aDamagedRequestIsReadOrIsABadRequest(@ForAll long seed) {
        byte[] bytes = request(List.of(record("headroom.heap_snapshot"), record("app.crash"), record("headroom.gc")))
                .toByteArray();
        var random = new Random(seed);
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        var export = export(new Shares(8));
        try {
            export.read(ByteString.copyFrom(bytes));
            assertThat(export.batches())
                    .allMatch(batch ->
                            batch.session().startedAt() >= 0 && batch.session().startedAt() <= NOW);
        } catch (Refusal refusal) {
            assertThat(refusal.status().value()).isEqualTo(400);
        }
    }

    @Test
    void recordsWithoutEventsTakeNoRoomButTheirSessions() {
        var room = new Shares(2);
        var export = export(room);

        export.read(request(Collections.nCopies(20_000, record("app.jank"))).toByteString());

        assertThat(export.ignored()).isEqualTo(20_000);
        assertThat(export.batches()).hasSize(1);
        assertThatThrownBy(() ->
                        export(room).read(request(List.of(record("app.jank"))).toByteString()))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.status().value()).isEqualTo(503));
    }

    private static OtlpExport export(Shares room) {
        return new OtlpExport(NOW, new Retention(30, 13), room, 1);
    }

    private static LogRecord record(String name) {
        var record = LogRecord.newBuilder().setEventName(name).setTimeUnixNano(NOW * 1_000_000);
        Map<String, String> attributes = Map.of(
                "session.id",
                "s",
                "exception.type",
                "java.lang.OutOfMemoryError",
                "headroom.used_bytes",
                "1000",
                "headroom.cause",
                "Alloc",
                "headroom.pause_micros",
                "10");
        new TreeMap<>(attributes)
                .forEach((key, value) -> record.addAttributes(KeyValue.newBuilder()
                        .setKey(key)
                        .setValue(AnyValue.newBuilder().setStringValue(value))));
        return record.build();
    }

    private static LogsData request(List<LogRecord> records) {
        return LogsData.newBuilder()
                .addResourceLogs(ResourceLogs.newBuilder()
                        .addScopeLogs(ScopeLogs.newBuilder().addAllLogRecords(records)))
                .build();
    }
}
