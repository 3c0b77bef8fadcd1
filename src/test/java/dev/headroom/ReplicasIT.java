package dev.headroom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.dumps.TestDumps;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Two jars on one database. The test holds locks to stop them where it wants them. Only the revoked key is checked
 * after a fixed time.
 */
class ReplicasIT {
    private static final int SESSIONS = 120;
    private static final List<String> NAMES = List.of("first", "second");
    private static final List<String> REPORTS =
            List.of("oom-rate", "heap-utilization", "gc", "leaks", "sessions", "heap-dumps");

    private final TestDatabase database = TestDatabase.createUndistributed();
    private final Map<String, JarServer> replicas = new LinkedHashMap<>();
    private final long start = System.currentTimeMillis() - 3_600_000;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        replicas.values().forEach(JarServer::kill);
    }

    @Test
    void countsStayExactThroughRetriesAndAKill() throws Exception {
        migrateTogether();
        TestApp app = replicas.get("first").api().newApp();
        postToBoth(app, 0);

        String dump;
        String victim;
        try (Connection gate = hold("lock table dump_results, rollups in share mode")) {
            dump = TestDumps.upload(app, TestDumps.FROM_256M + "&sessionId=s1", TestDumps.leaking(100_000));
            postToBoth(app, 1);
            victim = soon().until(() -> waitingFor("dump_results"), names -> !names.isEmpty())
                    .get(0);
            // The rollup has taken its changes from the queue by now. If the other replica is at it, it must give way.
            soon().until(() -> {
                waiters(
                        "rollups",
                        "case when application_name <> '%s' then pg_cancel_backend(pid) end".formatted(name(victim)));
                return waitingFor("rollups").contains(victim);
            });
            assertThat(app.get("heap-dumps/" + dump).get("status").asString()).isEqualTo("analysing");
            replicas.get(victim).kill();
            gate.rollback();
        }

        TestApp survivor =
                app.on(replicas.get(NAMES.get(1 - NAMES.indexOf(victim))).api());
        // The survivor alone finishes the rollup, and knows the batches that the other one took.
        assertCounts(survivor, 2);
        batches(1).forEach(batch -> assertThat(isDuplicate(survivor, batch)).isTrue());
        startReplica(victim);
        postToBoth(app, 2);
        assertThat(TestDumps.done(survivor, dump).toString()).contains("com.example.FeedActivity");

        TestApp restarted = app.on(replicas.get(victim).api());
        assertCounts(restarted, 3);
        assertThat(restarted.get("leaks").get("leaks"))
                .map(leak -> leak.get("sessions").asInt())
                .as("the dump's one leak of 100 KB does more harm than a dozen of 1 KB")
                .containsExactly(1, SESSIONS / 10);
        assertThat(restarted.get("sessions/s1").get("leaks"))
                .as("the dump's leak, once")
                .hasSize(1);
        assertSameAnswers(survivor, restarted);
        assertRevocationReachesBoth(survivor, restarted);
    }

    /** One replica is held inside the first migration until the other waits for its turn. */
    private void migrateTogether() throws Exception {
        try (Connection gate = hold("create table apps ()")) {
            for (String replica : NAMES) {
                startReplica(replica);
            }
            soon().until(() -> database.jdbc()
                    .sql("""
                    select count(*) filter (where wait_event_type = 'Lock' and query like '%create table apps%') = 1
                       and count(distinct application_name) filter (where wait_event_type = 'Lock' or query like '%advisory%') = 2
                    from pg_stat_activity where application_name in (?, ?)""")
                    .params(name("first"), name("second"))
                    .query(Boolean.class)
                    .single());
            gate.rollback();
        }
        replicas.values().forEach(JarServer::api);
        assertThat(database.jdbc()
                        .sql("select script from flyway_schema_history where success")
                        .query(String.class)
                        .list())
                .containsExactlyInAnyOrder(Path.of("db/migration").toFile().list((in, name) -> name.startsWith("V")));
        if (database.hasCitus()) {
            database.distribute();
        }
    }

    /** Sends each batch of a round to both replicas at once. Exactly one of them stores it. */
    private void postToBoth(TestApp app, int round) {
        TestApp first = app.on(replicas.get("first").api());
        TestApp second = app.on(replicas.get("second").api());
        batches(round).parallelStream().forEach(batch -> {
            var other =
                    CompletableFuture.supplyAsync(() -> isDuplicate(second, batch), work -> new Thread(work).start());
            assertThat(isDuplicate(first, batch)).isNotEqualTo(other.join());
        });
    }

    /** Each round raises every session's peak. In the second, every fourth session dies and every tenth leaks. */
    private List<TestBatch> batches(int round) {
        return IntStream.range(0, SESSIONS)
                .mapToObj(i -> {
                    TestBatch batch = new TestBatch("s" + i)
                            .set("batchId", "round " + round)
                            .startedAt(start)
                            .snapshotMib(64L * (round + 1))
                            .event("gcEvents", "cause", "Alloc", "pauseMicros", i);
                    if (round == 1 && i % 4 == 0) {
                        batch.oom();
                    }
                    return round == 1 && i % 10 == 0 ? batch.leak(Bug.CART_SINGLETON.trace(1000)) : batch;
                })
                .toList();
    }

    private static void assertCounts(TestApp app, int rounds) {
        soon().until(() -> app.groups("gc").at("/0/collections").asInt(0) >= rounds * SESSIONS);
        JsonNode rate = app.groups("oom-rate").get(0);
        JsonNode heap = app.groups("heap-utilization").get(0);
        assertThat(app.groups("gc").at("/0/collections").asInt()).isEqualTo(rounds * SESSIONS);
        assertThat(rate.get("sessions").asInt()).isEqualTo(SESSIONS);
        assertThat(rate.get("oomSessions").asInt()).isEqualTo(SESSIONS / 4);
        assertThat(heap.get("snapshots").asInt()).isEqualTo(rounds * SESSIONS);
        assertThat(heap.at("/sessionPeak/sessions").asInt()).isEqualTo(SESSIONS);
        assertThat(heap.at("/sessionPeak/p50").asDouble()).isCloseTo(rounds / 4.0, within(0.002));
    }

    private void assertSameAnswers(TestApp one, TestApp other) {
        for (String report : REPORTS) {
            String request = report + "?from=" + start + "&to=" + (start + 7_200_000);
            // An hour may end between the two, and move what is provisional.
            soon().untilAsserted(() -> assertThat(one.get(request)).as(report).isEqualTo(other.get(request)));
        }
    }

    private static void assertRevocationReachesBoth(TestApp one, TestApp other) {
        String key = one.get("keys").at("/keys/0/id").asString();
        other.store(new TestBatch());
        one.delete("keys/" + key);

        one.post(new TestBatch()).problem(401);
        // The documented two seconds. After them not even one more batch may pass, so this asks only once.
        await().pollDelay(Duration.ofMillis(2100)).until(() -> true);
        other.post(new TestBatch()).problem(401);
    }

    private static boolean isDuplicate(TestApp app, TestBatch batch) {
        return app.post(batch).ok().get("duplicate").asBoolean();
    }

    private void startReplica(String replica) throws IOException {
        replicas.put(
                replica,
                new JarServer(
                        folder.resolve(replica),
                        Map.of("SPRING_DATASOURCE_URL", database.url() + "&ApplicationName=" + name(replica))));
    }

    /** What a replica's connections are called, on a server that other tests may share. */
    private String name(String replica) {
        return database.schema() + "_" + replica;
    }

    /** A transaction that has run a statement, and keeps its locks. */
    private Connection hold(String sql) throws SQLException {
        Connection connection = DriverManager.getConnection(database.url());
        connection.setAutoCommit(false);
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
        return connection;
    }

    /** The replicas that wait to write to a table. */
    private List<String> waitingFor(String table) {
        List<String> waiting = waiters(table, "application_name");
        return NAMES.stream().filter(replica -> waiting.contains(name(replica))).toList();
    }

    private List<String> waiters(String table, String expression) {
        return database.jdbc()
                .sql("select " + expression + " from pg_locks join pg_stat_activity using (pid)"
                        + " where not granted and relation = ?::regclass and starts_with(application_name, ?)")
                .params(table, database.schema())
                .query(String.class)
                .list();
    }

    private static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(3));
    }
}
