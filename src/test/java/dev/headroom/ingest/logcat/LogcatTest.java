package dev.headroom.ingest.logcat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.store.Sessions;
import dev.headroom.testing.Api;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What an uploaded log is answered with, and stored as. */
class LogcatTest extends LogcatFixture {
    @Test
    void summarisesEachProcess() {
        JsonNode answer = upload("?year=2019", LOG).ok();

        assertThat(answer.get("linesUsed").asInt()).isEqualTo(16);
        assertThat(answer.get("linesSkipped").asInt()).isEqualTo(2);
        JsonNode shop = answer.at("/processes/0");
        long start = Instant.parse("2019-03-22T14:09:10Z").toEpochMilli();
        assertThat(shop.get("name").asString()).isEqualTo("com.example.shop");
        assertThat(shop.get("deviceClass").asString()).isEqualTo("256M");
        assertThat(shop.get("gc")).isEqualTo(json("""
                {"collections": 2, "byCause": {"Alloc": 1, "Background": 1}, "longStalls": 1, "totalStallMicros": 52080,
                 "longestStalls": [{"at": %d, "cause": "Alloc", "stallMicros": 52000}]}""".formatted(start + 3000)));
        assertThat(shop.get("heapAfterGc"))
                .isEqualTo(json("[{\"at\": %d, \"usedBytes\": %d}, {\"at\": %d, \"usedBytes\": %d}]"
                        .formatted(start, 14 << 20, start + 3000, 255 << 20)));
        assertThat(shop.at("/ooms/0/kind").asString()).isEqualTo("heap_exhausted");
        assertThat(shop.at("/ooms/0/fatal").asBoolean()).isTrue();
        assertThat(shop.get("leakReports").asInt()).isOne();
        assertThat(shop.at("/leaks/0/leakingClass").asString()).isEqualTo("com.example.shop.CartActivity");
        assertThat(answer.at("/processes/1/pid").asInt()).isEqualTo(812);
        assertThat(answer.at("/processes/1/deviceClass").asString()).isEqualTo("unknown");
    }

    @Test
    void anOldLogKeepsItsTimesAndIsFoundAtOnce() {
        JsonNode session =
                session(upload("?year=2014&zone=+01:00&appVersion=1.2", LOG).ok(), 0);

        assertThat(session.get("startedAt").asString()).isEqualTo("2014-03-22T13:09:10Z");
        assertThat(session.get("process").asString()).isEqualTo("com.example.shop");
        assertThat(session.get("appVersion").asString()).isEqualTo("1.2");
        assertThat(session.get("growthLimitBytes").asLong()).isEqualTo(256 << 20);
        assertThat(session.at("/gcEvents/1/at").asLong())
                .isEqualTo(Instant.parse("2014-03-22T13:09:13Z").toEpochMilli());
        assertThat(session.at("/gcEvents/1/heapSizeBytes").asLong()).isEqualTo(256 << 20);
        assertThat(session.at("/ooms/0/stackTrace").asString()).contains("Feed.load");
        assertThat(session.get("leaks")).hasSize(1);
        assertThat(app.get("sessions?origin=logcat").get("sessions")).hasSize(2);
        assertThat(app.get("sessions?origin=logcat&from=2014-03-22&to=2014-03-23")
                        .get("sessions"))
                .hasSize(2);
        assertThat(app.get("sessions?origin=logcat&from=2015-03-22&to=2015-03-23")
                        .get("sessions"))
                .isEmpty();
    }

    @Test
    void aFreshLogFromAnEasternZoneKeepsItsLengthAndHasAPeak() {
        ZonedDateTime end = Instant.now().minusSeconds(300).atZone(ZoneId.of("Asia/Tokyo"));
        String log = Stream.of(end.minusMinutes(2), end)
                .map(time -> DateTimeFormatter.ofPattern("MM-dd HH:mm:ss.SSS").format(time)
                        + " 7 7 D dalvikvm: GC_FOR_ALLOC freed 1K, 9% free 9100K/9991K, paused 31ms\n")
                .collect(Collectors.joining());

        for (String query : List.of("", "?zone=Asia/Tokyo")) {
            JsonNode answer = upload(query, log).ok();
            JsonNode session = session(answer, 0);
            long start = Instant.parse(session.get("startedAt").asString()).toEpochMilli();
            assertThat(start).isEqualTo(end.minusMinutes(2).toInstant().toEpochMilli());
            assertThat(session.at("/gcEvents/1/at").asLong()).isEqualTo(start + 120_000);
            assertThat(answer.at("/processes/0/heapAfterGc/1/at").asLong()).isEqualTo(start + 120_000);
            assertThat(answer.get("warnings")).hasSize(query.isEmpty() ? 1 : 0);
            assertThat(session.get("peakBytes").asLong()).isEqualTo(9100 << 10);
        }
    }

    @Test
    void aKillIsTheSessionsExitAndAnUndatedLogSaysSo() {
        String log = "I/lowmemorykiller(4): Kill 'com.example.shop' (7), uid 10231, oom_score_adj 0 to free 9000kB";
        JsonNode answer = upload("", log).ok();
        JsonNode session = session(answer, 0);

        assertThat(answer.at("/processes/0/exit/reason").asString()).isEqualTo("low_memory");
        assertThat(session.get("process").asString()).isEqualTo("com.example.shop");
        assertThat(session.get("killed").asBoolean()).isTrue();
        assertThat(session.at("/attributes/logcat.undated").asString()).isEqualTo("true");
        assertThat(upload("", log).ok().get("processes")).isEqualTo(answer.get("processes"));
    }

    @Test
    void leaksAreRestoredAndLeadToTheirOwnGroups() {
        // With nothing underlined, LeakCanary gives both the same signature.
        String trace = """
                2048 bytes retained by leaking objects
                ┬───
                │ GC Root: System class
                │
                ├─ a.b class
                │    Leaking: YES (by a label)
                │    ↓ static b.c
                ╰→ %s instance
                     Leaking: YES (Activity#mDestroyed is true)
                """;
        app.api()
                .send("PUT", app.path("mappings/1.2"), Api.ADMIN_TOKEN, "shop.Cart -> a.x:\nshop.Feed -> a.y:\n")
                .ok();
        String log = ("1 APPLICATION LEAKS\n" + trace.formatted("a.x") + trace.formatted("a.y"))
                .replaceAll("(?m)^", "D/LeakCanary(7): ");

        JsonNode leaks = upload("?appVersion=1.2", log).ok().at("/processes/0/leaks");

        assertThat(leaks.findValuesAsString("leakingClass")).containsExactly("shop.Cart", "shop.Feed");
        assertThat(Set.copyOf(leaks.findValuesAsString("leakCanarySignature"))).hasSize(1);
        for (JsonNode leak : leaks) {
            JsonNode group = app.get("leaks/" + leak.get("signature").asString());
            assertThat(group.get("leakingClass")).isEqualTo(leak.get("leakingClass"));
            assertThat(group.get("inLogs")).isEqualTo(json("{\"sessions\": 1, \"retainedBytes\": 2048}"));
        }
    }

    @Test
    void theMigrationGivesOlderLogsTheirPeaks() throws IOException {
        JsonNode answer = upload("", LOG).ok();
        server.jdbc()
                .sql("update sessions set peak_bytes = null where app_number = ?")
                .param(server.stored(app).number())
                .update();

        server.jdbc()
                .sql(new ClassPathResource("db/migration/V14__logged_peaks.sql").getContentAsString(UTF_8))
                .update();

        assertThat(session(answer, 0).get("peakBytes").asLong()).isEqualTo(255 << 20);
    }

    @Test
    void aGivenLimitBeatsTheLogs() {
        assertThat(session(upload("?growthLimitBytes=1073741824", LOG).ok(), 0)
                        .get("deviceClass")
                        .asString())
                .isEqualTo("1024M");
        assertThat(session(upload("", CLAMP.formatted(7)).ok(), 0)
                        .get("deviceClass")
                        .asString())
                .isEqualTo("192M");
    }

    @Test
    void anotherAppInTheLogGetsNeitherTheVersionNorTheLimit() {
        String crash = """
                E/AndroidRuntime(%1$d): FATAL EXCEPTION: main
                E/AndroidRuntime(%1$d): Process: %2$s, PID: %1$d
                E/AndroidRuntime(%1$d): java.lang.OutOfMemoryError
                """;
        String log =
                crash.formatted(1, app.id() + ".debug:sync") + crash.formatted(2, "org.other") + CLAMP.formatted(3);

        JsonNode answer =
                upload("?appVersion=2.0&growthLimitBytes=1073741824", log).ok();

        assertThat(IntStream.range(0, 3).mapToObj(process -> session(answer, process)))
                .map(session -> Stream.of("process", "appVersion", "deviceClass")
                        .map(field -> session.get(field).asString())
                        .collect(Collectors.joining(" ")))
                .containsExactlyInAnyOrder(
                        app.id() + ".debug:sync 2.0 1024M", "org.other unknown unknown", "unknown 2.0 1024M");
    }

    @Test
    void aLogsSessionCanBeDeletedAndUploadedAgain() {
        JsonNode answer = upload("", LOG).ok();
        for (String id : answer.findValuesAsString("sessionId")) {
            assertThat(app.delete("sessions/" + id).get("sessions").asInt()).isOne();
        }

        assertThat(storedSessions()).isEmpty();
        for (String table : List.of("ooms", "leaks")) {
            assertThat(server.count(
                            table + " where app_number = ?", server.stored(app).number()))
                    .isZero();
        }
        assertThat(upload("", LOG).ok().get("duplicate").asBoolean()).isFalse();
    }

    @Test
    void theSameLogIsStoredOnceHoweverItIsSaved() {
        JsonNode first = upload("", LOG).ok();
        byte[] powerShell = ("\uFEFF" + LOG.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE);

        for (Object again : List.of(LOG, Api.gzip(LOG), powerShell)) {
            JsonNode answer = upload("", again).ok();
            assertThat(answer.get("duplicate").asBoolean()).isTrue();
            assertThat(answer.get("processes")).isEqualTo(first.get("processes"));
        }
        assertThat(first.get("duplicate").asBoolean()).isFalse();
        assertThat(session(first, 0).get("gcEvents")).hasSize(2);
        assertThat(session(first, 0).get("ooms")).hasSize(1);
        assertThat(storedSessions()).hasSize(2);
    }

    @Test
    void aLogWhoseCollectionsExpiredIsStoredAnew() {
        JsonNode first = upload("", LOG).ok();
        UUID key = Sessions.key(
                server.stored(app), first.at("/processes/0/sessionId").asString());
        server.jdbc()
                .sql("delete from batches where session_key = ?")
                .param(key)
                .update();
        server.jdbc()
                .sql("update sessions set first_received_at = now() - interval '40 days' where key = ?")
                .param(key)
                .update();

        JsonNode session = session(upload("", LOG).ok(), 0);

        assertThat(session.get("gcEvents")).hasSize(2);
        assertThat(session.get("ooms")).hasSize(1);
    }

    @Test
    void aLongLogIsStoredWholeAndSummarisedInBounds() {
        int lines = 40_000;
        String log = IntStream.range(0, lines)
                        .mapToObj(i -> "D/dalvikvm(%d): GC_FOR_ALLOC freed 1K, 9%% free %dK/99991K, paused %dms\n"
                                .formatted(1 + i % 2, 1000 + i, i % 20))
                        .collect(Collectors.joining())
                + "W/System.err(1): java.lang.OutOfMemoryError: Java heap\0space\n";

        JsonNode answer = upload("", log).ok();

        JsonNode first = answer.at("/processes/0");
        assertThat(first.get("dated").asBoolean()).isFalse();
        assertThat(first.at("/gc/collections").asInt()).isEqualTo(lines / 2);
        assertThat(first.at("/gc/longStalls").asInt()).isEqualTo(lines / 20);
        assertThat(first.at("/gc/longestStalls")).hasSize(5);
        assertThat(first.get("heapAfterGc").size()).isBetween(128, 256);
        JsonNode session = session(answer, 0);
        assertThat(session.get("gcEvents")
                        .valueStream()
                        .map(gc -> gc.get("usedAfterBytes").asLong())
                        .toList())
                .isEqualTo(LongStream.range(0, lines / 2)
                        .mapToObj(i -> (1000 + 2 * i) << 10)
                        .toList());
        assertThat(session.at("/ooms/0/message").asString()).isEqualTo("Java heap\uFFFDspace");
    }

    @Test
    void countsInNoFleetFigure() {
        Instant now = Instant.now();
        String window = "?from=0&to=" + now.plus(Duration.ofDays(1)).toEpochMilli();
        Supplier<List<JsonNode>> figures = () -> Stream.of(
                        "oom-rate",
                        "heap-utilization",
                        "native-memory",
                        "gc",
                        "gc-activity",
                        "ooms",
                        "leaks",
                        "findings")
                .map(report -> withoutProvisional(app.get(report + window)))
                .toList();
        List<JsonNode> before = figures.get();
        String minute = DateTimeFormatter.ofPattern("MM-dd HH:mm")
                .format(now.minusSeconds(120).atOffset(ZoneOffset.UTC));

        JsonNode answer =
                upload("?appVersion=1", LOG.replace("03-22 14:09", minute)).ok();
        server.rollUp();

        assertThat(session(answer, 0).get("counted").asBoolean()).isFalse();
        assertThat(figures.get()).isEqualTo(before);
        assertThat(app.fleetMetrics()).allMatch(line -> line.matches(".* 0(\\.0)?"));
    }

    /** That part of an answer follows the clock. */
    private static JsonNode withoutProvisional(JsonNode answer) {
        answer.asObject().properties().removeIf(field -> field.getKey().startsWith("provisional"));
        return answer;
    }

    private JsonNode session(JsonNode answer, int process) {
        return app.get("sessions/"
                + answer.get("processes").get(process).get("sessionId").asString());
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }
}
