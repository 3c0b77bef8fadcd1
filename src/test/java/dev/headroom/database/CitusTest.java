package dev.headroom.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headroom.database.RecordedStatements.Statement;
import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.JsonNode;

/** Distributes a database that is in use. The other tests, given a Citus server, start from a distributed one. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CitusTest {
    private static final int SESSIONS = 1000;

    /** Far above the groups, installs and page of these requests times four shards, and far below any table's rows. */
    private static final int MOST_ROWS = 100;

    /** The sample that screens are judged on has a bound of its own, which is more than all of this test's sessions. */
    private static final Pattern OF_A_SAMPLE = Pattern.compile("and s.key <= |from batches where session_key = any");

    private static final List<String> VIEWS =
            List.of("raw_sessions", "raw_heap_snapshots", "raw_gc_events", "raw_ooms", "raw_exits", "raw_leaks");

    private static TestDatabase database;
    private static TestServer server;
    private static TestApp app;
    private static List<Object> answersBefore;

    @BeforeAll
    static void fillThenDistribute() {
        database = TestDatabase.createUndistributed();
        if (!database.hasCitus()) {
            return;
        }
        server = new TestServer(database, "spring.main.sources=" + RecordedStatements.class.getName());
        app = server.newApp();
        IntStream.range(0, SESSIONS).parallel().forEach(i -> app.store(batch(i)));
        server.rollUp();
        answersBefore = answers();
        database.distribute();
    }

    @BeforeEach
    void needsCitus() {
        assumeTrue(server != null, "headroom.test.database-url names no Citus coordinator");
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    @Order(1)
    void theRowsMoveToTheWorkersAndNoAnswerChanges() {
        assertThat(answers()).isEqualTo(answersBefore);
        database.distribute();
        assertThat(answers()).as("after a second run").isEqualTo(answersBefore);

        assertThat(strings("""
                select c.relname from pg_class c join pg_index i on i.indrelid = c.oid
                join pg_attribute a on (a.attrelid, a.attnum) = (c.oid, i.indkey[0])
                where c.relnamespace = current_schema()::regnamespace and i.indisprimary and a.attname = 'session_key'"""))
                .as("the tables that are keyed by session")
                .isNotEmpty()
                .isSubsetOf(distributedTables());
        assertThat(count(
                        "select count(distinct colocationid) from pg_dist_partition join pg_class on oid = logicalrelid"
                                + " where relnamespace = current_schema()::regnamespace"))
                .isOne();
        assertThat(
                        count(
                                "select count(distinct (nodename, nodeport)) from citus_shards where table_name = 'sessions'::regclass"))
                .isGreaterThan(1);
        assertThat(count("select pg_relation_size('sessions')"))
                .as("left on the coordinator")
                .isZero();
    }

    @Test
    @Order(2)
    void noReportPullsRawRows() throws Exception {
        List<Statement> statements = onLargeTables(() -> {
            reports().forEach(app::get);
            assertThat(app.api().get("/metrics/fleet").body()).contains("headroom_oom_reports");
        });

        assertThat(sql(statements)).contains(" sessions", " batches", " ooms", " exits", " leaks", " leak_analyses");
        assertPullFewRows(statements.stream()
                .filter(statement -> !OF_A_SAMPLE.matcher(statement.sql()).find())
                .toList());
    }

    @Test
    @Order(3)
    void ingestPullsOnlyItsOwnSessions() throws Exception {
        List<Statement> statements = onLargeTables(() -> {
            app.store(batch(SESSIONS), batch(0).event("heapSnapshots", "usedBytes", 1, "foreground", true));
            // Past the batch ids that a session's row holds.
            IntStream.range(0, 70).forEach(i -> app.store(new TestBatch("s1")));
        });

        assertThat(sql(statements))
                .as("not even a session that comes to the foreground has its past read")
                .doesNotContain("from batches")
                .contains("from sessions", "from later_batch_ids")
                .contains("into sessions", "into batches", "into ooms", "into exits", "into leaks");
        assertPullFewRows(statements);
    }

    @Test
    @Order(4)
    void theCheckNoticesRawRows() {
        for (String sql : List.of(
                "select key from sessions",
                "select count(*) from (select row_number() over () from ooms) numbered where row_number > 1",
                "insert into grouping_queue (app_number, subject) select app_number, app_version from sessions")) {
            assertThatThrownBy(() -> assertPullFewRows(List.of(new Statement(sql, List.of()))))
                    .isInstanceOf(AssertionError.class);
        }
    }

    @Test
    @Order(5)
    void aLaterMigrationReachesTheShards(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("V999__later.sql"), """
                alter table batches add later int not null default 7;
                alter table sessions add later text;
                create index on sessions (app_number, later);
                update sessions set later = upper(id);
                create view raw_later as select s.later as id, b.later from sessions s join batches b on b.session_key = s.key;""");

        Flyway.configure()
                .dataSource(new DriverManagerDataSource(database.url()))
                .locations("classpath:db/migration", "filesystem:" + folder)
                .load()
                .migrate();

        assertThat(count("select later from raw_later where id = 'S5'")).isEqualTo(7);
        // A connection that had prepared "select *" fails once.
        await().until(() -> app.post(batch(SESSIONS + 1)).status() == 200);
    }

    @Test
    @Order(6)
    void newPartitionsAreDistributedAndOldOnesDropped() {
        List<String> before = distributedTables();

        server.age(Duration.ofDays(2));

        List<String> after = distributedTables();
        assertThat(after).hasSameSizeAs(before);
        assertThat(after).filteredOn(table -> !before.contains(table)).hasSize(2);
    }

    /** Too short for the findings' sample of long sessions, which is read raw and has a limit of its own. */
    private static TestBatch batch(int session) {
        return new TestBatch("s" + session)
                .startedAt(System.currentTimeMillis() - 1000)
                .version(session % 2 == 0 ? "1.0" : "1.1")
                .limitMib(session % 3 == 0 ? 192 : 256)
                .set("device.installId", "i" + session % 2)
                .snapshotMib(100)
                .event("gcEvents", "cause", "Alloc", "pauseMicros", session)
                .event("exits", "reason", 4)
                .event(
                        "ooms",
                        "message",
                        "Failed to allocate a " + (1_000_000 + session)
                                + " byte allocation with 9 free bytes and 9B until OOM")
                .leak(Bug.CART_SINGLETON.trace(1000));
    }

    /**
     * The reports in the OpenAPI description, so that a new one is checked too, and some with filters. Those of one
     * dump or one cause, and the comparison of heaps, are left out, since this app has no dumps.
     */
    private static List<String> reports() {
        String leak = app.worstLeak("signature");
        List<String> reports = new ArrayList<>(List.of(
                "sessions?limit=10&oom=true&installId=i1",
                "sessions?limit=10&leak=" + leak,
                "sessions?limit=10&oomKind=heap_exhausted&oomScreen=",
                "sessions?limit=10&active=true&sort=activity",
                "oom-rate?groupBy=appVersion,model&interval=day",
                "leaks?process=main",
                "ooms?process=main"));
        String prefix = "/api/v1/apps/{app}/";
        app.api().get("/v3/api-docs").ok().get("paths").forEachEntry((path, methods) -> {
            if (path.startsWith(prefix)
                    && methods.has("get")
                    && !path.matches(".*/(heap-dumps/.*|heap-comparison|oom-causes/.*)")) {
                reports.add(path.substring(prefix.length())
                        .replace("{signature}", leak)
                        .replace("sessions/{id}", "sessions/s5")
                        .replaceAll("^sessions$", "$0?limit=10")
                        .replaceAll("^release-comparison$", "$0?baseline=1.0&candidate=1.1"));
            }
        });
        return reports;
    }

    private static List<Object> answers() {
        String window = "?from=0&to=2100-01-01";
        List<Object> answers = new ArrayList<>(List.of(
                app.get("oom-rate" + window).get("groups"),
                app.get("leaks" + window).get("leaks"),
                app.get("sessions" + window).get("sessions"),
                app.get("sessions/s5")));
        for (String view : VIEWS) {
            var rows = database.jdbc()
                    .sql("select * from " + view + " where app = ?")
                    .param(app.id())
                    .query()
                    .listOfRows();
            assertThat(rows).as(view).hasSize(SESSIONS);
            answers.add(Set.copyOf(rows));
        }
        return answers;
    }

    private static List<Statement> onLargeTables(Runnable action) {
        Pattern large = Pattern.compile(
                "\\b(from|join|into|update)\\s+(" + String.join("|", distributedTables()) + ")\\b",
                Pattern.CASE_INSENSITIVE);
        Map<String, Statement> distinct = new LinkedHashMap<>();
        for (Statement statement : server.bean(RecordedStatements.class).during(action)) {
            if (large.matcher(statement.sql()).find()) {
                distinct.putIfAbsent(statement.sql(), statement);
            }
        }
        return List.copyOf(distinct.values());
    }

    /** Runs each statement again, and reads from its plan how many rows the workers sent. */
    private static void assertPullFewRows(List<Statement> statements) throws Exception {
        var softly = new SoftAssertions();
        try (Connection connection = DriverManager.getConnection(database.url())) {
            connection.setAutoCommit(false);
            for (Statement statement : statements) {
                // Citus can't analyse these inserts. Their rows come from parameters, so they must read no shard at
                // all.
                boolean insert = statement.sql().startsWith("insert");
                List<JsonNode> scans = withDescendants(statement.explain(connection, insert ? "costs off" : "analyze"))
                        .filter(node ->
                                node.path("Custom Plan Provider").asString("").equals("Citus Adaptive"))
                        .toList();
                softly.assertThat(scans.isEmpty())
                        .as("asks no worker: %s", statement.sql())
                        .isEqualTo(insert);
                for (JsonNode scan : scans) {
                    softly.assertThat(scan.path("Actual Rows").asDouble(0))
                            .as("rows from the workers: %s", statement.sql())
                            .isLessThan(MOST_ROWS);
                }
                connection.rollback();
            }
        }
        softly.assertAll();
    }

    private static Stream<JsonNode> withDescendants(JsonNode node) {
        return Stream.concat(Stream.of(node), node.valueStream().flatMap(CitusTest::withDescendants));
    }

    private static String sql(List<Statement> statements) {
        return statements.stream().map(Statement::sql).collect(Collectors.joining("\n"));
    }

    private static List<String> distributedTables() {
        return strings("select relname from pg_dist_partition join pg_class on oid = logicalrelid"
                + " where relnamespace = current_schema()::regnamespace");
    }

    private static List<String> strings(String sql) {
        return database.jdbc().sql(sql).query(String.class).list();
    }

    private static long count(String sql) {
        return database.jdbc().sql(sql).query(Long.class).single();
    }
}
