package dev.headroom.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.apps.DeletedApps;
import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.discards.Discards;
import dev.headroom.dumps.LateSessions;
import dev.headroom.dumps.TestDumps;
import dev.headroom.notifications.Receiver;
import dev.headroom.rollup.Cap;
import dev.headroom.store.ErasedSessions;
import dev.headroom.store.SessionEraser;
import dev.headroom.store.Sessions;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/**
 * Compares the tables that information_schema lists, all but {@link #NOT_COMPARED}, so a table that erasure or this
 * test forgets fails here.
 */
class ErasureTest {
    /**
     * The audit log outlives an app, to tell who deleted it. The others hold nothing of any app: the migrations, how
     * far expiry has come, and who is signed in.
     */
    private static final Set<String> NOT_COMPARED = Set.of("audit_log", "flyway_schema_history", "expiry", "sign_ins");

    /** They are empty whenever the service is idle. */
    private static final Set<String> QUEUES = Set.of("rollup_queue", "grouping_queue", "recap_marks");

    /** What an install's batches add to, and what stays when it is deleted. */
    private static final Set<String> ANONYMOUS = Set.of(
            "erased_sessions",
            "rollups",
            "dimension_values",
            "waiting_values",
            "open_periods",
            "text_leases",
            "discards",
            "leak_groups",
            "leak_versions");

    /** What no install writes. */
    private static final Set<String> OF_THE_OPERATOR = Set.of(
            "webhooks",
            "webhook_deliveries",
            "watched_apps",
            "told_events",
            "apps",
            "credentials",
            "mappings",
            "mapping_sections",
            "sdk_settings",
            "cause_triage");

    private static TestServer server;
    private static TestApp neighbour;

    /** It stays open through a test, since closing it deletes its webhook. */
    @AutoClose
    private final Receiver receiver = new Receiver();

    @BeforeAll
    static void start() {
        server = new TestServer(TestDatabase.create(), "headroom.retention.raw-days=3");
        neighbour = server.newApp();
        fill(neighbour, "stays");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void anInstallLeavesOnlyAnonymousFigures() {
        String install = "it's/gone 100%";
        TestApp other = server.newApp();
        other.store(session(install + " 0", install));
        Map<String, Set<String>> before = tables();
        fill(neighbour, install);
        IntStream.rangeClosed(1, 2 * SessionEraser.AT_ONCE)
                .parallel()
                .forEach(i -> neighbour.store(session(install + " " + i, install)));
        tables().forEach((table, rows) -> assertThat(
                        ANONYMOUS.contains(table) || OF_THE_OPERATOR.contains(table) || !rows.equals(before.get(table)))
                .as("fill() writes to %s", table)
                .isTrue());
        JsonNode rate = neighbour.groups("oom-rate").get(0);

        JsonNode erased = deleteInstall(neighbour, install).ok();

        assertThat(erased.get("sessions").asInt()).isEqualTo(2 * SessionEraser.AT_ONCE + 1);
        assertThat(erased.get("heapDumps").asInt()).isOne();
        tables().forEach((table, rows) -> {
            if (ANONYMOUS.contains(table)) {
                assertThat(rows).as(table).noneMatch(row -> row.contains(install));
            } else {
                assertThat(rows).as(table).isEqualTo(before.get(table));
            }
        });
        JsonNode rateAfter = neighbour.groups("oom-rate").get(0);
        assertThat(rateAfter.get("sessions")).isEqualTo(rate.get("sessions"));
        assertThat(rateAfter.get("oomSessions").asInt()).isEqualTo(2);
        assertThat(rateAfter.get("affectedInstalls").asInt()).isOne();
        assertThat(neighbour.get("leaks").get("leaks"))
                .map(leak -> leak.get("sessions").asInt())
                .containsExactly(1, 1);
        assertThat(deleteInstall(neighbour, install).ok().get("sessions").asInt())
                .isZero();
    }

    @Test
    void anInstallTakesAlongADumpThatCameBeforeItsSessionAndOutlivedIt() {
        String dump = TestDumps.upload(neighbour, TestDumps.FROM_256M + "&sessionId=late", TestDumps.leaking(7));
        TestDumps.done(neighbour, dump);
        neighbour.store(session("late", "outlived"));
        server.bean(LateSessions.class).tie();
        // As expiry does with a session that has no reports of its own.
        UUID key = Sessions.key(server.stored(neighbour), "late");
        server.bean(TransactionTemplate.class)
                .executeWithoutResult(status -> server.bean(SessionEraser.class).erase(Set.of(key)));

        assertThat(deleteInstall(neighbour, "outlived").ok().get("heapDumps").asInt())
                .isOne();

        tables().forEach((table, rows) -> assertThat(rows).as(table).noneMatch(row -> row.contains(dump)));
    }

    @Test
    void theAnonymousRowsExpireAsTheirSessionsWouldHave() {
        TestApp app = server.newApp();
        app.store(session("lived", "gone"), session("died", "gone").oom());
        deleteInstall(app, "gone").ok();
        String ofApp = " where app_number = " + server.stored(app).number();
        Supplier<List<Boolean>> diedOfThoseKept = () -> {
            server.bean(ErasedSessions.class).expire();
            return server.jdbc()
                    .sql("select oom_kind is not null from erased_sessions" + ofApp)
                    .query(Boolean.class)
                    .list();
        };
        String makeOlder = "update erased_sessions set started_at = started_at - ?::interval" + ofApp;

        assertThat(diedOfThoseKept.get()).containsExactlyInAnyOrder(false, true);
        server.jdbc().sql(makeOlder).param("10 days").update();
        assertThat(diedOfThoseKept.get()).containsExactly(true);
        server.jdbc().sql(makeOlder).param("2 years").update();
        assertThat(diedOfThoseKept.get()).isEmpty();
    }

    @Test
    void anAppLeavesNothing() {
        Map<String, Set<String>> before = tables();
        TestApp app = server.newApp();
        App row = server.stored(app);
        fill(app, "stays");
        app.store(session("erased", "erased"));
        deleteInstall(app, "erased").ok();
        var pastACap = new TestBatch();
        IntStream.rangeClosed(0, Cap.GC_CAUSE.values)
                .forEach(i -> pastACap.event("gcEvents", "cause", "c" + i, "pauseMicros", 1));
        app.store(pastACap);
        server.rollUp();
        app.put("mappings/2.0", "com.example.Cart -> a.a:\n");
        app.put("sdk-settings", Map.of());
        String cause = app.get("oom-causes").at("/causes/0/signature").asString();
        app.put("oom-causes/" + cause + "/status", Map.of("status", "ignored"));
        app.post("{").problem(400);
        server.bean(Discards.class).save();
        tellOfARegression(app);
        tables().forEach((table, rows) -> assertThat(rows)
                .as("the app has rows in %s", table)
                .hasSizeGreaterThan(before.get(table).size()));
        // These are still in the rollup queue, or have just left it. They share a start, which the sweep pages by.
        long start = System.currentTimeMillis();
        IntStream.range(0, 2 * SessionEraser.AT_ONCE)
                .parallel()
                .forEach(i -> app.store(session("s" + i, "i" + i).startedAt(start)));

        assertThat(deleteApp(app).status()).isEqualTo(202);

        app.post(new TestBatch()).problem(401);
        app.refused("oom-rate", 404);
        deleteApp(app).problem(404);
        assertThat(app.api().get("/api/v1/apps").body()).doesNotContain(app.id());
        assertThat(deleted(app).get("sweptAt")).isNull();
        sweepAfter(Duration.ofSeconds(6));
        assertThat(deleted(app).get("sweptAt")).isNotNull();
        assertOnlyTheNoteIsLeft(before);

        // As from a replica that had the key in its cache, or a slow upload.
        server.submit(row, session("late", "i").oom().leak(Bug.CART_SINGLETON.trace(1)))
                .join();
        assertThat(tables().get("leak_groups")).isNotEqualTo(before.get("leak_groups"));
        sweepAfter(Duration.ofMinutes(2));
        assertOnlyTheNoteIsLeft(before);

        sweepAfter(Duration.ofHours(25));
        assertThat(tables()).isEqualTo(before);
    }

    @Test
    void aDeletedAppsIdStartsAfresh() {
        TestApp app = server.newApp();
        app.store(new TestBatch("old").oom());
        deleteApp(app).ok();

        TestApp again = app.api().newApp(app.id());
        again.store(new TestBatch("old"));
        sweepAfter(Duration.ofHours(25));

        app.post(new TestBatch()).problem(401);
        assertThat(again.groups("oom-rate").at("/0/sessions").asInt()).isOne();
        assertThat(again.get("sessions/old").get("ooms")).isEmpty();
    }

    @Test
    void besideIngestEverySessionIsWholeOrGone() {
        TestApp app = server.newApp();
        CompletableFuture<?> posting = CompletableFuture.runAsync(() -> IntStream.range(0, 300)
                .parallel()
                .forEach(i -> app.store(session("s" + i % 7, "busy").oom().event("exits", "reason", 4))));
        do {
            deleteInstall(app, "busy").ok();
        } while (!posting.isDone());
        posting.join();
        deleteInstall(app, "busy").ok();

        assertThat(app.get("sessions").get("sessions")).isEmpty();
        for (String table : List.of("batches", "ooms", "exits")) {
            assertThat(server.count(table + " t left join sessions s on s.key = t.session_key where s.key is null"))
                    .as("%s without a session", table)
                    .isZero();
        }
    }

    @Test
    void aDeathIsNotPartedFromItsInstall() {
        TestApp app = server.newApp();
        app.store(new TestBatch("died").set("device.installId", "looping").oom());
        app.store(new TestBatch("lived").set("device.installId", "looping"));

        assertThat(app.api().admin("DELETE", app.path("sessions/died"), null).problem(409))
                .contains("Delete its install");
        app.api().admin("DELETE", app.path("sessions/lived"), null).ok();

        assertThat(app.get("sessions").get("sessions").findValuesAsString("id")).containsExactly("died");
    }

    @Test
    void anInstallWaitsForADumpWhoseLeaksAreOnTheirWay() {
        // Such a job has its result, and has yet to be marked as done.
        server.jdbc()
                .sql("update heap_dumps set finished_at = null where session_id = 'stays 0'")
                .update();
        Map<String, Set<String>> before = tables();
        try {
            assertThat(deleteInstall(neighbour, "stays").problem(503)).contains("heap dumps");
            assertThat(tables()).isEqualTo(before);
        } finally {
            server.jdbc()
                    .sql("update heap_dumps set finished_at = received_at where finished_at is null")
                    .update();
        }
    }

    @Test
    void onlyTheAdminDeletesAndOnlyWithoutFilters() {
        Api api = server.api();
        String reader = api.newReadToken();
        for (String path : List.of("/api/v1/apps/" + neighbour.id(), neighbour.path("installs/stays"))) {
            api.send("DELETE", path, null, null).problem(401);
            api.send("DELETE", path, reader, null).problem(403);
            api.send("DELETE", path, neighbour.key(), null).problem(403);
            api.admin("DELETE", path + "?appVersion=1.0", null).problem(400);
        }
        api.admin("DELETE", neighbour.path("installs/"), null).problem(404);
        assertThat(neighbour.get("sessions?installId=stays").get("sessions")).hasSize(1);
    }

    /** Gives an install a row in every table that can hold one. */
    private static void fill(TestApp app, String install) {
        String id = install + " 0";
        // Analysed before its session is stored, a dump files its leaks under a session of its own.
        String dump = TestDumps.upload(
                app, TestDumps.FROM_256M + "&sessionId=" + encode(id), TestDumps.leaking(100_000 + install.length()));
        TestDumps.done(app, dump);
        // Stands for the file of a dump that is still queued.
        server.jdbc()
                .sql("insert into dump_chunks values (?::uuid, 0, 'file')")
                .param(dump)
                .update();
        app.store(session(id, install).oom().event("exits", "reason", 4).leak(Bug.CART_SINGLETON.trace(1000)));
        // It would else change the dump's row at some later time, between two comparisons.
        server.bean(LateSessions.class).tie();
        // Past the batch ids that a session's row holds.
        IntStream.range(0, 65).parallel().forEach(i -> app.store(new TestBatch(id)));
    }

    private void tellOfARegression(TestApp app) {
        String leak = app.worstLeak("signature");
        app.markLeak(leak, "resolved", "fixedIn", "1.0");
        receiver.addTo(app, "json");
        receiver.await(1);
    }

    private static TestBatch session(String id, String install) {
        return new TestBatch(id).set("device.installId", install).snapshotMib(100);
    }

    private static Api.Response deleteInstall(TestApp app, String install) {
        return app.api().admin("DELETE", app.path("installs/" + encode(install)), null);
    }

    private static Api.Response deleteApp(TestApp app) {
        return app.api().admin("DELETE", "/api/v1/apps/" + app.id(), null);
    }

    private static JsonNode deleted(TestApp app) {
        return app.api()
                .get("/api/v1/deleted-apps")
                .ok()
                .get("deletedApps")
                .valueStream()
                .filter(any -> any.get("id").asString().equals(app.id()))
                .findAny()
                .orElseThrow();
    }

    private static void sweepAfter(Duration time) {
        server.clock().advance(time);
        await().pollDelay(Duration.ZERO).until(() -> {
            server.bean(AppSweeper.class).run();
            return server.bean(DeletedApps.class).due().isEmpty();
        });
    }

    /** Deleting the app's row would cascade, and hide a table that the sweep has missed. */
    private static void assertOnlyTheNoteIsLeft(Map<String, Set<String>> before) {
        Map<String, Set<String>> now = tables();
        assertThat(now.put("apps", before.get("apps")))
                .hasSize(before.get("apps").size() + 1);
        assertThat(now).isEqualTo(before);
    }

    /** The rows of each table that is compared, once the queues are empty. */
    private static Map<String, Set<String>> tables() {
        server.rollUp();
        Map<String, Set<String>> tables = new TreeMap<>();
        for (String table : server.jdbc()
                .sql("""
                select table_name from information_schema.tables
                where table_schema = current_schema() and table_type = 'BASE TABLE' and table_name not in (:skipped)
                  and not (select relispartition from pg_class where oid = to_regclass(table_name))""")
                .param("skipped", NOT_COMPARED)
                .query(String.class)
                .list()) {
            tables.put(
                    table,
                    server.jdbc()
                            .sql("select to_json(t) from " + table + " t")
                            .query(String.class)
                            .set());
        }
        QUEUES.forEach(queue -> assertThat(tables.remove(queue)).as(queue).isEmpty());
        return tables;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
