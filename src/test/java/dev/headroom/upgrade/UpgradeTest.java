package dev.headroom.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.rollup.SessionUpgrade;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestClock;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** Opens a database that release 0.1.0 wrote, with work left in each of its queues. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradeTest {
    /** What 0.1.0 had to be told, for the figures that are now the default. */
    static final String FLEET = "&environment=production&environment=beta";

    /** The fields that tell when the answer was asked for, or when queued work was done. */
    private static final Set<String> OF_THE_MOMENT = Set.of("provisionalFrom", "lastReceivedAt");

    /** The upgrade words a leak's cure anew. Its pattern and reference are still compared. */
    private static final String REWORDED = "advice";

    private FormatOne old;
    private TestServer server;
    private TestApp app;

    @BeforeAll
    void upgrade() throws Exception {
        old = FormatOne.read();
        TestDatabase database = TestDatabase.createUndistributed();
        old.restoreInto(database);
        if (database.hasCitus()) {
            database.distribute();
        }
        var clock = new TestClock();
        clock.advance(Duration.ofMillis(old.writtenAt() - clock.millis()).plusMinutes(5));
        server = new TestServer(database, clock);
        app = new TestApp(server.api(), old.app(), old.ingestKey());
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    @Order(1)
    void theRecordHasRowsOfEveryTable() throws IOException {
        var released = new StringBuilder();
        try (Stream<Path> migrations = Files.list(Path.of("db/migration"))) {
            for (Path file : migrations
                    .filter(path -> path.getFileName().toString().matches("V[1-6]__.*"))
                    .toList()) {
                released.append(Files.readString(file));
            }
        }
        assertThat(Pattern.compile("create table (\\w+)")
                        .matcher(released)
                        .results()
                        .map(table -> table.group(1)))
                .hasSameElementsAs(old.tables().keySet());
        assertThat(old.tables())
                .allSatisfy((table, rows) -> assertThat(rows).as(table).isNotEmpty());
    }

    @Test
    @Order(2)
    void theOldReadTokenGetsTheSameAnswers() {
        await().untilAsserted(this::assertSameAnswers);
    }

    @Test
    @Order(3)
    void theOldKeysBatchesAreDuplicates() {
        assertThat(old.batches())
                .allSatisfy(batch -> assertThat(
                                app.post(batch).ok().get("duplicate").asBoolean())
                        .isTrue());
        assertSameAnswers();
    }

    @Test
    @Order(3)
    void oldDumpsGetTheirSuspects() {
        await().until(() -> server.jdbc()
                .sql(
                        "select bool_and(signatures is not null) from dump_results left join dump_suspects using (dump_id)")
                .query(Boolean.class)
                .single());
    }

    @Test
    @Order(4)
    void oldSessionsJoinTheNewFiguresThatTheirRowsCanTell() {
        server.bean(SessionUpgrade.class).run();
        server.rollUp();

        assertThat(app.groups("oom-rate?groupBy=manufacturer").valueStream())
                .map(group -> group.get("manufacturer").asString() + " " + group.get("sessions"))
                .containsExactly("Acme 24", "Bolt 19");
        assertThat(app.groups("oom-rate?groupBy=manufacturer,apiLevel").findValuesAsString("manufacturer"))
                .containsOnly("Acme", "Bolt");
        assertThat(app.groups("oom-rate?groupBy=").at("/0/installs").asInt())
                .as("from the sketch, as from the rows")
                .isPositive()
                .isEqualTo(app.groups("oom-rate?groupBy=&origin=sdk&origin=otlp")
                        .at("/0/installs")
                        .asInt());
        assertThat(app.groups("exits")
                        .valueStream()
                        .mapToInt(group -> group.get("sessions").asInt())
                        .sum())
                .isEqualTo(8);
        assertThat(app.groups("native-memory?groupBy=")
                        .at("/0/sessionPeakAnonBytes/count")
                        .asInt())
                .isEqualTo(42);
        assertThat(app.groups("oom-rate?groupBy=build").findValuesAsString("build"))
                .containsExactly("unknown");
        assertThat(app.groups("heap-utilization?groupBy=state").findValuesAsString("state"))
                .containsExactly("unknown");
    }

    @Test
    @Order(5)
    void aSessionFromBeforeTheUpgradeCanStillDie() {
        JsonNode before = app.groups("oom-rate?groupBy=").get(0);

        app.store(new TestBatch("s3")
                .startedAt(old.writtenAt())
                .set("session.attributes", Map.of("flag", "on"))
                .oom());
        server.rollUp();

        JsonNode after = app.groups("oom-rate?groupBy=").get(0);
        assertThat(after.get("sessions")).isEqualTo(before.get("sessions"));
        assertThat(after.get("oomSessions").asInt())
                .isEqualTo(before.get("oomSessions").asInt() + 1);
        assertThat(app.groups("oom-rate?attribute.flag=on").at("/0/rate").asDouble())
                .isOne();
    }

    private void assertSameAnswers() {
        server.rollUp();
        List<String> differences = new ArrayList<>();
        old.answers().forEach((resource, then) -> {
            String token = resource.equals("keys") ? Api.ADMIN_TOKEN : old.readToken();
            JsonNode now = app.api()
                    .send("GET", app.path(resource.replace(FLEET, "")), token, null)
                    .ok();
            compare(resource, then, now, differences);
        });
        assertThat(differences).isEmpty();
    }

    /** An answer may have gained fields. */
    private static void compare(String path, JsonNode then, JsonNode now, List<String> differences) {
        if (then.isObject()) {
            then.propertyStream()
                    .filter(field -> !OF_THE_MOMENT.contains(field.getKey()))
                    .filter(field -> !field.getKey().equals(REWORDED))
                    .forEach(field -> compare(
                            path + "/" + field.getKey(), field.getValue(), now.path(field.getKey()), differences));
        } else if (then.isArray() && then.size() == now.size() && path.matches("leaks\\?.*/leaks")) {
            // 0.1.0 ranked them by sessions, and not by harm.
            Map<JsonNode, JsonNode> bySignature =
                    now.valueStream().collect(Collectors.toMap(leak -> leak.get("signature"), leak -> leak));
            then.forEach(leak -> compare(
                    path + "/" + leak.get("signature"),
                    leak,
                    bySignature.getOrDefault(leak.get("signature"), now),
                    differences));
        } else if (then.isArray() && then.size() == now.size()) {
            IntStream.range(0, then.size()).forEach(i -> compare(path + "/" + i, then.get(i), now.get(i), differences));
        } else if (!then.equals(now)) {
            differences.add(path + " was " + then + ", and is " + now);
        }
    }
}
