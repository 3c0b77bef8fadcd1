package dev.headroom.ingest.otlp;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.UnknownFieldSet;
import dev.headroom.ingest.Admission;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import io.opentelemetry.proto.logs.v1.LogsData;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The protocol's details, in requests written out. */
class OtlpDoorTest {
    private static final String LIMIT = attribute("headroom.growth_limit_bytes", "268435456");
    private static final String USED = "{\"key\": \"headroom.used_bytes\", \"value\": {\"doubleValue\": 2.5E7}}";
    private static final String SESSION = attribute("session.id", "s");

    private final TestApp app = TestServer.shared().newApp();
    private final long at = System.currentTimeMillis() - 60_000;

    @Test
    void aRecordIsTheSameInEitherEncodingAndAnyOrder() throws Exception {
        String ids =
                "\"traceId\": \"5B8EFFF798038103D269B633813FC60C\", \"spanId\": \"eee19b7ec3c1b174\", \"severityNumber\": 9";
        String plain = request(LIMIT, snapshot(at, ids, SESSION, USED));
        String reordered = request(
                LIMIT,
                snapshot(at, ids + ", \"flags\": 0, \"body\": null, \"later\": {\"field\": [1]}", USED, SESSION));

        Api.Response answer = post(plain);
        app.api()
                .send("POST", "/v1/logs", app.key(), Api.gzip(reordered), "Content-Encoding", "gzip")
                .ok();
        HttpResponse<byte[]> binary = postProtobuf(protobuf(plain));

        assertThat(answer.body()).isEqualTo("{}");
        assertThat(answer.headers().firstValue("Content-Type")).hasValue("application/json");
        assertThat(binary.statusCode()).isEqualTo(200);
        assertThat(binary.body()).isEmpty();
        assertThat(binary.headers().firstValue("Content-Type")).hasValue("application/x-protobuf");
        assertThat(app.get("sessions/s").get("heapSnapshots"))
                .singleElement()
                .satisfies(snapshot ->
                        assertThat(snapshot.get("usedBytes").asInt()).isEqualTo(25_000_000));
    }

    @Test
    void recordsThatDifferInAnythingBothCount() {
        post(request(
                        LIMIT,
                        snapshot(at, "\"flags\": 0", SESSION, USED),
                        snapshot(at, "\"observedTimeUnixNano\": 1", SESSION, USED),
                        snapshot(at, "\"body\": {\"stringValue\": \"a\"}", SESSION, USED),
                        snapshot(at, "\"spanId\": \"eee19b7ec3c1b174\"", SESSION, USED),
                        snapshot(at, "\"flags\": 0", SESSION, USED, attribute("a", "1"), attribute("b", "2")),
                        snapshot(at, "\"flags\": 0", SESSION, USED, attribute("a", "2"), attribute("b", "1"))))
                .ok();

        assertThat(app.get("sessions/s").get("heapSnapshots")).hasSize(6);
    }

    @Test
    void aBadRecordIsRejectedAlone() throws Exception {
        String request = request(
                LIMIT,
                snapshot(at - Duration.ofDays(40).toMillis(), "\"flags\": 0", SESSION, USED),
                snapshot(at - 1000, "\"flags\": 0", SESSION, attribute("headroom.used_bytes", "12 MB")),
                snapshot(0, "\"flags\": 0", SESSION, USED),
                snapshot(at, "\"flags\": 0", USED),
                snapshot(at, "\"flags\": 0", attribute("session.id", "s".repeat(129)), USED),
                snapshot(at, "\"flags\": 0", SESSION, USED));

        JsonNode partial = post(request).ok().get("partialSuccess");
        var binary = ExportLogsServiceResponse.parseFrom(
                        postProtobuf(protobuf(request)).body())
                .getPartialSuccess();

        assertThat(partial.get("rejectedLogRecords").stringValue()).isEqualTo("5");
        assertThat(binary.getRejectedLogRecords()).isEqualTo(5);
        assertThat(partial.get("errorMessage").asString())
                .isEqualTo(binary.getErrorMessage())
                .contains(
                        "older than",
                        "headroom.used_bytes must be",
                        "timestamp is required",
                        "session.id is required",
                        "over 128");
        assertThat(app.get("sessions/s").get("heapSnapshots")).hasSize(1);
        assertThat(app.get("sessions/s").get("startedAt").asString())
                .isEqualTo(Instant.ofEpochMilli(at).toString());
    }

    @Test
    void aLimitInMegabytesRejectsItsRecords() {
        JsonNode answer = post(request(
                        attribute("headroom.growth_limit_bytes", "256"), snapshot(at, "\"flags\": 0", SESSION, USED)))
                .ok();

        assertThat(answer.at("/partialSuccess/errorMessage").asString()).contains("under 1 MiB");
        assertThat(app.get("sessions").get("sessions")).isEmpty();
    }

    @Test
    void readsAnOlderAgentsCrashWithoutATime() {
        String crash = "{\"attributes\": [%s]}"
                .formatted(String.join(
                        ",",
                        attribute("event.name", "device.crash"),
                        attribute("screen.name", "Feed"),
                        attribute("exception.type", "java.lang.OutOfMemoryError"),
                        attribute("exception.message", "Java heap space\\u0000")));

        post(request(SESSION, crash)).ok();

        JsonNode session = app.get("sessions/s");
        assertThat(session.get("oomKind").asString()).isEqualTo("heap_exhausted");
        assertThat(session.at("/ooms/0/screen").asString()).isEqualTo("Feed");
        assertThat(session.get("counted").asBoolean()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"traceId": "W47/95gDgQPSabYzgT/GDA=="} | logRecords/1/traceId must be hex
            {"timeUnixNano": "noon"}                | timeUnixNano must be a number
            {"timeUnixNano": 1e999999999}           | timeUnixNano must be a number
            {"attributes": {}}                      | must be an array
            {"eventName": []}                       | must be a single value
            7                                       | must be an object
            {                                       | not valid JSON
            """)
    void badJsonStoresNothing(String record, String cause) {
        Api.Response answer = post(request(LIMIT, snapshot(at, "\"flags\": 0", SESSION, USED), record));

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.json().get("message").asString()).contains(cause);
        assertThat(app.get("sessions").get("sessions")).isEmpty();
    }

    @Test
    void failuresAreAStatusMessage() throws Exception {
        byte[] whole = protobuf(request(LIMIT, snapshot(at, "\"flags\": 0", SESSION, USED)));
        HttpResponse<byte[]> cut = postProtobuf(Arrays.copyOf(whole, whole.length - 1));

        assertThat(cut.statusCode()).isEqualTo(400);
        assertThat(UnknownFieldSet.parseFrom(cut.body())
                        .getField(2)
                        .getLengthDelimitedList()
                        .get(0)
                        .toStringUtf8())
                .contains("ExportLogsServiceRequest");
        assertThat(app.api()
                        .send("POST", "/v1/logs", null, "{}")
                        .json()
                        .get("message")
                        .asString())
                .contains("Bearer");
        assertThat(app.api().admin("POST", "/v1/logs", "{}").status()).isEqualTo(403);
        assertThat(app.api().send("GET", "/v1/logs", app.key(), null).status()).isEqualTo(405);
        assertThat(app.api()
                        .send("POST", "/v1/logs", app.key(), "{}", "Content-Type", "text/plain")
                        .status())
                .isEqualTo(415);
    }

    @Test
    void anEmptyRequestSucceeds() throws Exception {
        assertThat(post("{}").ok()).isEmpty();
        assertThat(postProtobuf(new byte[0]).statusCode()).isEqualTo(200);
    }

    @Test
    void refusesPastItsLimitsAndThenHasRoomAgain() {
        String sessions = request(
                LIMIT,
                IntStream.rangeClosed(0, Admission.MAX_EVENTS)
                        .mapToObj(i -> "{\"attributes\": [" + attribute("session.id", "s" + i) + "]}")
                        .toArray(String[]::new));
        String attributes = request(IntStream.rangeClosed(0, OtlpAttributes.MAX_COUNT)
                .mapToObj(i -> attribute("a" + i, ""))
                .collect(Collectors.joining(",")));

        // Together these hold more than all requests may hold at once.
        for (int i = 0; i < 9; i++) {
            assertThat(post(sessions).status()).isEqualTo(413);
        }
        assertThat(post(attributes).status()).isEqualTo(413);
        assertThat(app.get("sessions").get("sessions")).isEmpty();
    }

    private Api.Response post(String json) {
        return app.api().send("POST", "/v1/logs", app.key(), json);
    }

    private HttpResponse<byte[]> postProtobuf(byte[] body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(app.api().url() + "/v1/logs"))
                .header("Authorization", "Bearer " + app.key())
                .header("Content-Type", "application/x-protobuf")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofByteArray());
    }

    /** As protobuf's own encoder writes it. */
    private static byte[] protobuf(String json) throws IOException {
        byte[] bytes = Api.bytes(json);
        return LogsData.parseFrom(OtlpJson.toProtobuf(bytes, bytes.length)).toByteArray();
    }

    /** The resource comes last, as JSON allows. */
    private static String request(String resource, String... records) {
        return "{\"resourceLogs\": [{\"scopeLogs\": [{\"logRecords\": [%s]}], \"resource\": {\"attributes\": [%s]}}]}"
                .formatted(String.join(",", records), resource);
    }

    private static String snapshot(long millis, String fields, String... attributes) {
        return "{\"eventName\": \"headroom.heap_snapshot\", \"timeUnixNano\": \"%d\", %s, \"attributes\": [%s]}"
                .formatted(millis * 1_000_000, fields, String.join(",", attributes));
    }

    private static String attribute(String key, String value) {
        return "{\"key\": \"%s\", \"value\": {\"stringValue\": \"%s\"}}".formatted(key, value);
    }
}
