package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.sdk.LoopbackServer.Answer;
import java.io.IOException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SenderTest extends SdkFixture {
    private Session session;
    private Sender sender;

    @BeforeEach
    void spoolABatch() throws IOException {
        session = session();
        sender = Sender.ofBatches(session, () -> {});
        spool(session, snapshot(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 302, 404, 408, 429, 500, 502, 503})
    void retriesUnderTheSameIdWithANewSentAt(int status) throws IOException {
        server.nextAnswers.add(new Answer(status, "busy", Map.of("Location", server.url() + "/elsewhere")));
        long wait = sender.run();
        assertThat(sender.caughtUp()).isFalse();
        platform.clock.addAndGet(wait);
        sender.run();

        assertThat(server.requests).hasSize(2);
        JsonNode first = server.requests.get(0).json();
        JsonNode second = server.requests.get(1).json();
        assertThat(second.get("batchId")).isEqualTo(first.get("batchId"));
        assertThat(second.get("heapSnapshots")).isEqualTo(first.get("heapSnapshots"));
        assertThat(second.get("sentAt").asLong()).isEqualTo(first.get("sentAt").asLong() + wait);
        assertThat(sender.caughtUp()).isTrue();
        assertThat(session.spool.list("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 401, 403, 413, 415})
    void dropsWhatIsRefusedForGood(int status) throws IOException {
        server.nextAnswers.add(Answer.of(status));
        sender.run();

        assertThat(session.spool.list("")).isEmpty();
        assertThat(warnings).singleElement().asString().contains("" + status).doesNotContain(LoopbackServer.KEY);
    }

    /** The second answer has the shape of Headroom's own, as a gateway or release 0.1.0 gives it. */
    @ParameterizedTest
    @ValueSource(ints = {400, 401, 403, 413, 415})
    void keepsWhatSomebodyElseRefused(int status) {
        String problem =
                "{\"type\":\"about:blank\",\"title\":\"No\",\"status\":%d,\"detail\":\"no\"}".formatted(status);
        server.nextAnswers.add(new Answer(status, "<h1>Blocked</h1>", Map.of("Content-Type", "text/html")));
        server.nextAnswers.add(new Answer(status, problem, Map.of("Content-Type", "application/problem+json")));
        for (int attempt = 0; attempt < 2; attempt++) {
            platform.clock.addAndGet(sender.run());
        }
        sender.run();

        assertThat(usedBytesReceived()).containsExactly(1L);
    }

    @Test
    void aBatchThatIsNeverTakenHoldsUpNoOther() throws IOException {
        server.nextAnswers.add(new Answer(400, "no", Map.of()));
        platform.clock.addAndGet(sender.run());
        for (int used = 2; used <= 5; used++) {
            spool(session, snapshot(used));
            server.nextAnswers.addAll(List.of(Answer.STORED, new Answer(400, "no", Map.of())));
            platform.clock.addAndGet(sender.run());
        }

        assertThat(usedBytesReceived()).containsExactly(2L, 3L, 4L, 5L);
    }

    @Test
    void keepsABatchThatAWifiLoginPageAnswered() throws IOException {
        server.nextAnswers.add(new Answer(200, "<h1>Please log in</h1>", Map.of()));
        sender.run();

        assertThat(session.spool.list("")).hasSize(1);
    }

    @Test
    void logsEventsThatTheServerRejected() throws IOException {
        server.nextAnswers.add(new Answer(200, "{\"stored\":0,\"rejected\":[{\"reason\":\"no trace\"}]}", Map.of()));
        sender.run();

        assertThat(session.spool.list("")).isEmpty();
        assertThat(warnings).singleElement().asString().contains("no trace");
    }

    @Test
    void waitsAsLongAsRetryAfterSays() {
        server.nextAnswers.add(new Answer(429, "busy", Map.of("Retry-After", "120")));
        assertThat(sender.run()).isBetween(120_000L, 121_000L);

        platform.clock.addAndGet(119_999);
        sender.hurry();
        sender.run();
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void readsRetryAfterAsADate() {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));
        server.nextAnswers.add(new Answer(503, "busy", Map.of("Retry-After", date)));

        assertThat(sender.run()).isBetween(3_500_000L, 3_601_000L);
    }

    @Test
    void doublesItsWaitUpToALimitAndWarnsOnce() throws IOException {
        server.down = true;
        for (int failures = 0; failures < 12; failures++) {
            long longest = Math.min(2_000L << failures, Backoff.MAX_MILLIS);
            long wait = sender.run();
            assertThat(wait).isBetween(longest / 2, longest);
            platform.clock.addAndGet(wait);
        }
        assertThat(warnings).hasSize(1);

        server.down = false;
        sender.run();
        server.down = true;
        spool(session, snapshot(2));
        assertThat(sender.run()).isLessThan(2_000);
    }

    @Test
    void stampsAnEarlierSessionsBatchByTheWallClock() {
        Session later = session();
        platform.clock.addAndGet(Worker.DAY_MILLIS);
        long before = System.currentTimeMillis();
        send(later);

        assertThat(server.batches().get(0).get("sentAt").asLong()).isBetween(before, System.currentTimeMillis());
    }
}
