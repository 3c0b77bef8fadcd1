package dev.headroom.texts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.discards.Discards;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import dev.headroom.text.Samples;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** One app sends more text, groups and versions than it may keep, beside a quiet one. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FloodTest {
    private static final int BUDGET = 400 << 10;
    private static final int CAP = 5;
    private static final String CART = Bug.CART_SINGLETON.trace(1000);
    private static final String FEED = Bug.FEED_LISTENER.trace(1000);

    private static TestServer server;

    private final TestApp app = server.newApp();
    private final TestApp quiet = server.newApp();

    @BeforeAll
    static void start() {
        server = new TestServer(
                TestDatabase.create(),
                "headroom.text.daily-budget=" + BUDGET,
                "headroom.leaks.max-groups=" + CAP,
                "headroom.leaks.max-versions=" + CAP);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    @Order(1)
    void aRepeatedTextIsStoredOnceAndGoesWithItsLastReport() {
        for (int i = 0; i < 20; i++) {
            app.store(oom(new TestBatch("s" + i), 90_000_000 + i, "Images", 100)
                    .leak(CART)
                    .set("device.installId", "i" + i % 2));
        }
        app.store(oom(new TestBatch(), 90_000_000, "Private", 1).set("device.installId", "i0"));
        assertThat(server.count("shared_texts"))
                .as("two stacks, a path and a trace")
                .isEqualTo(4);
        assertThat(app.get("sessions/s7").at("/ooms/0/stackTrace").asString())
                .isEqualTo(stack(90_000_007, "Images", 100));
        assertThat(server.jdbc()
                        .sql("select stack_trace from raw_ooms where session_id = 's7'")
                        .query(String.class)
                        .single())
                .isEqualTo(stack(90_000_007, "Images", 100));

        app.delete("installs/i0");
        assertThat(server.count("shared_texts")).isEqualTo(3);

        app.delete("installs/i1");
        assertThat(server.count("shared_texts")).isZero();
        assertThat(app.get("leaks").get("leaks")).isEmpty();
    }

    @Test
    @Order(2)
    void erasureBesideIngestNeverTakesATextThatIsInUse() {
        CompletableFuture<?> posting =
                CompletableFuture.runAsync(() -> IntStream.range(0, 60).forEach(i -> {
                    app.store(oom(new TestBatch(), 90_000_000, "Place" + i, 1).set("device.installId", "goes"));
                    app.store(oom(new TestBatch(), 90_000_000, "Place" + i, 1));
                }));
        do {
            app.delete("installs/goes");
        } while (!posting.isDone());
        posting.join();

        assertThat(server.count("raw_ooms where stack_trace is null")).isZero();
    }

    @Test
    @Order(3)
    void pastItsBudgetAnAppsDeathsAndLeaksCountWithoutTheirText() {
        long before = number("select coalesce(sum(length(body)), 0) from shared_texts");
        app.store(oom(new TestBatch(), 90_000_000, "Known", 1));
        for (int i = 0; i < 30; i++) {
            app.store(oom(new TestBatch(), 90_000_000, "Flood" + i, 1000));
        }
        var crumbs = new TestBatch();
        IntStream.range(0, 300).forEach(i -> crumbs.event("exits", "description", "d".repeat(129)));
        app.store(crumbs);
        assertThat(number("select sum(length(body)) from shared_texts") - before)
                .isLessThan(BUDGET);

        app.store(oom(new TestBatch("late"), 90_000_001, "Known", 1)
                .event("ooms", "message", "m".repeat(4000))
                .event("exits", "reason", 13, "description", "d".repeat(4000))
                .leak(FEED));
        quiet.store(oom(new TestBatch("calm"), 90_000_000, "Flood0", 1000).leak(FEED));

        JsonNode groups = app.groups("ooms?kind=large_allocation");
        assertThat(sum(groups, "fatalSessions")).isEqualTo(32);
        assertThat(sum(groups, "reportsWithTextDropped")).isBetween(15, 25);
        JsonNode late = app.get("sessions/late");
        assertThat(late.at("/ooms/0/stackTrace").asString())
                .as("a known stack costs nothing")
                .contains("Known");
        assertThat(late.at("/ooms/1/message").asString()).hasSize(128);
        assertThat(late.at("/exits/0/description").asString()).hasSize(128);
        JsonNode leak = app.get("leaks/" + late.at("/leaks/0/signature").asString());
        assertThat(leak.get("sessions").asInt()).isOne();
        assertThat(leak.get("steps")).isNotEmpty();
        assertThat(leak.has("trace")).isFalse();
        assertThat(dropped(app)).isGreaterThan(500_000);

        assertThat(quiet.get("sessions/calm").at("/ooms/0/stackTrace").asString())
                .contains("Flood0");
        assertThat(dropped(quiet)).isZero();
        server.bean(Discards.class).save();
        assertThat(app.get("discards").findValuesAsString("kind")).contains("text_dropped");

        var replica = new TextBudget(
                server.jdbc(),
                server.bean(TextSettings.class),
                server.clock(),
                new SimpleMeterRegistry(),
                server.bean(Discards.class));
        assertThat(replica.fitted(server.stored(app), "m".repeat(200))).hasSize(128);
        assertThat(replica.fitted(server.stored(quiet), "m".repeat(200))).hasSize(200);

        app.store(junk(new TestBatch(), 0, 150));
        assertThat(app.get("leaks").get("ungroupedTraces").asInt()).isPositive();

        server.clock().advance(Duration.ofDays(1));
        app.store(oom(new TestBatch("tomorrow"), 90_000_000, "Tomorrow", 1000));
        assertThat(app.get("sessions/tomorrow").at("/ooms/0/stackTrace").asString())
                .contains("Tomorrow");
    }

    @Test
    @Order(4)
    void junkGroupsNeitherPushOutNorKeepOutARealOne() {
        app.store(new TestBatch().leak(CART), new TestBatch().leak(CART));
        for (int i = 0; i < 3; i++) {
            app.store(junk(new TestBatch("one busy session"), 0, 20));
            server.rollUp();
        }
        app.store(new TestBatch().leak(FEED));
        assertThat(app.get("leaks").get("leaks")).hasSize(CAP);
        app.store(junk(new TestBatch(), 20, 30), new TestBatch().leak(FEED));
        quiet.store(new TestBatch().leak(FEED));

        assertThat(app.get("leaks").findValuesAsString("sessions")).containsExactlyInAnyOrder("2", "2", "1", "1", "1");
        assertThat(stored("leak_groups")).isEqualTo(CAP);
        assertThat(quiet.get("leaks").get("leaks")).hasSize(1);
        assertThat(fullCaps(app)).singleElement().asString().contains("groups");
        assertThat(fullCaps(quiet)).isEmpty();
    }

    @Test
    @Order(5)
    void junkVersionsDoNotHideARegression() {
        app.store(
                new TestBatch().version("2.0").leak(CART),
                new TestBatch().version("2.0").leak(CART));
        app.markLeak(app.worstLeak("signature"), "resolved");
        IntStream.range(0, 12)
                .forEach(i -> app.store(new TestBatch().version("junk" + i).leak(CART)));

        for (int i = 0; i < 2; i++) {
            server.rollUp();
            app.store(new TestBatch().version("2.1").leak(CART));
        }

        JsonNode leak = app.get("leaks").at("/leaks/0");
        assertThat(leak.get("regressedIn").asString()).isEqualTo("2.1");
        assertThat(leak.get("firstVersion").asString()).isEqualTo("2.0");
        assertThat(stored("leak_versions")).isEqualTo(CAP);
        assertThat(fullCaps(app)).singleElement().asString().contains("versions");
    }

    @Test
    @Order(6)
    void expiryLeavesNoTextGroupOrVersionButNeverLeapsUnasked() {
        app.store(oom(new TestBatch(), 90_000_000, "Images", 1).leak(CART));
        server.rollUp();
        server.clock().advance(Duration.ofDays(500));
        server.expire();
        assertThat(stored("leak_groups")).isOne();

        server.age(Duration.ZERO);

        for (String table : List.of("shared_texts", "leak_groups", "leak_versions", "leaks", "ooms")) {
            assertThat(server.count(table)).as(table).isZero();
        }
    }

    private static TestBatch oom(TestBatch batch, long bytes, String place, int depth) {
        return batch.event("ooms", "stackTrace", stack(bytes, place, depth));
    }

    private static String stack(long bytes, String place, int depth) {
        return Samples.failedAllocation(bytes) + ("\n\tat com.example." + place + ".load(A.kt:1)").repeat(depth);
    }

    private static TestBatch junk(TestBatch batch, int from, int to) {
        return batch.leak(IntStream.range(from, to)
                .mapToObj(i -> CART.replace("CartBadge", "Junk" + i))
                .collect(Collectors.joining("\n")));
    }

    private static int sum(JsonNode groups, String field) {
        return groups.valueStream().mapToInt(group -> group.get(field).asInt()).sum();
    }

    private static double dropped(TestApp of) {
        return server.bean(MeterRegistry.class)
                .get("headroom.text.dropped")
                .tag("app", of.id())
                .counter()
                .count();
    }

    private static List<String> fullCaps(TestApp of) {
        return of.fleetMetrics().stream()
                .filter(line -> line.startsWith("headroom_leak_cap_full") && line.endsWith(" 1.0"))
                .toList();
    }

    private long stored(String table) {
        return server.count(table + " where app_number = ?", server.stored(app).number());
    }

    private static long number(String sql) {
        return server.jdbc().sql(sql).query(Long.class).single();
    }
}
