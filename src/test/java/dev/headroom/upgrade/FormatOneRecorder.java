package dev.headroom.upgrade;

import static dev.headroom.testing.TestBatch.MIB;
import static org.awaitility.Awaitility.await;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.dumps.TestDumps;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Records {@link FormatOne} from a running, empty release 0.1.0. Its arguments are that server's address and its data
 * folder. The record is committed, so this runs again only where the upgrade test needs a new case.
 */
public final class FormatOneRecorder {
    static final List<String> TABLES = List.of(
            "apps",
            "credentials",
            "sessions",
            "later_batch_ids",
            "batches",
            "ooms",
            "exits",
            "rollup_queue",
            "rollups",
            "dimension_values",
            "app_versions",
            "leak_groups",
            "leak_versions",
            "leak_analyses",
            "leaks",
            "mappings",
            "mapping_sections",
            "regroup_queue",
            "heap_dumps",
            "dump_chunks",
            "dump_results",
            "dump_holders");

    private static final long HOUR = 3_600_000;

    private final Api api;
    private final String database;
    private final TestApp app;
    private final long now = System.currentTimeMillis();
    private final List<JsonNode> batches = new ArrayList<>();

    private FormatOneRecorder(String url, Path data) throws IOException {
        api = new Api(url, Files.readString(data.resolve("admin-token")).strip());
        database = TestDatabase.embeddedUrl(data);
        app = api.newApp();
    }

    public static void main(String[] args) throws Exception {
        Files.write(FormatOne.FILE, Api.gzip(new FormatOneRecorder(args[0], Path.of(args[1])).record()));
    }

    private FormatOne record() throws Exception {
        String readToken = api.admin("POST", "/api/v1/read-tokens", Map.of())
                .ok()
                .get("secret")
                .asString();
        IntStream.range(0, 48).forEach(i -> post(session(i)));
        IntStream.range(0, 70).forEach(i -> post(start(1).snapshotMib(i + 1)));
        String done = TestDumps.upload(app, TestDumps.FROM_256M + "&sessionId=s1", TestDumps.leaking(300_000));
        TestDumps.done(app, done);
        putMapping("1.0");
        String resolved = app.worstLeak("signature");
        app.markLeak(resolved, "ignored");
        awaitEmptyQueues();

        // With these tables locked, what follows stays in the three queues while the tables are copied.
        String queued;
        CompletableFuture<Void> mapped;
        Map<String, String> tables = new LinkedHashMap<>();
        try (Connection connection = DriverManager.getConnection(database);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("lock table rollups, dump_results, leaks in share mode");
            post(start(49).snapshotMib(240).oom());
            queued = TestDumps.upload(app, TestDumps.FROM_256M, TestDumps.leaking(200_000));
            // Its answer waits for the regrouping.
            mapped = CompletableFuture.runAsync(() -> putMapping("2.0"));
            await().until(() -> jdbc().sql("select exists (table regroup_queue)")
                    .query(Boolean.class)
                    .single());
            for (String table : TABLES) {
                var text = new StringWriter();
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("copy (table " + table + ") to stdout", text);
                tables.put(table, text.toString());
            }
            connection.rollback();
        }
        mapped.join();
        TestDumps.done(app, queued);
        awaitEmptyQueues();

        Map<String, JsonNode> answers = new LinkedHashMap<>();
        resources(done, resolved).forEach(resource -> answers.put(resource, app.get(resource)));
        List<String> partitions = jdbc().sql("""
                        select format('%s partition of %s %s', relname, inhparent::regclass, pg_get_expr(relpartbound, oid))
                        from pg_class join pg_inherits on inhrelid = oid where relkind = 'r'""").query(String.class).list();
        return new FormatOne(now, app.id(), app.key(), readToken, batches, answers, partitions, tables);
    }

    private List<String> resources(String dump, String signature) {
        String window = "?from=" + (now - 100 * HOUR) + "&to=" + (now + HOUR);
        List<String> resources = new ArrayList<>(
                List.of("sessions/s0", "sessions/s1", "sessions/s4", "heap-dumps/" + dump, "mappings", "keys"));
        Stream.of("sessions", "leaks", "leaks/" + signature, "heap-composition")
                .forEach(name -> resources.add(name + window));
        String fleet = window + UpgradeTest.FLEET;
        resources.add("ooms" + fleet);
        resources.add("oom-rate" + fleet + "&groupBy=model");
        for (String report : List.of("oom-rate", "heap-utilization", "native-memory", "gc", "gc-activity")) {
            resources.add(report + fleet);
            resources.add(report + fleet + "&groupBy=appVersion&interval=hour");
            resources.add(report + fleet + "&groupBy=apiLevel,foreground");
            resources.add(report + window + "&groupBy=environment&interval=day");
        }
        return resources;
    }

    private TestBatch start(int i) {
        return new TestBatch("s" + i)
                .startedAt(now - (8 + i % 5 * 13) * HOUR - 1000L * i)
                .version(i % 3 == 0 ? "2.0" : "1.0")
                .limitMib(i % 4 == 0 ? 512 : 256)
                .set("app.environment", i % 8 == 7 ? "debug" : i % 8 == 6 ? "beta" : "production")
                .set("device.installId", "i" + i % 20)
                .set("device.manufacturer", i % 2 == 0 ? "Acme" : "Bolt")
                .set("device.model", "M" + i % 4)
                .set("device.ramBytes", 3800 * MIB)
                .set("device.apiLevel", i % 3 == 1 ? 28 : 34);
    }

    private TestBatch session(int i) {
        TestBatch batch = start(i).event("gcEvents", "cause", "Alloc", "pauseMicros", 100 * i, "totalMicros", 1000 * i);
        for (int n = 1; n <= 3; n++) {
            batch.event(
                    "heapSnapshots",
                    "usedBytes",
                    (20L * n + 3L * i) * MIB,
                    "foreground",
                    i % 5 > 0 && n < 3,
                    "screen",
                    "Screen" + n,
                    "nativeBytes",
                    i * MIB,
                    "anonBytes",
                    (100L * n + i) * MIB,
                    "gcActivity",
                    Map.of("elapsedMillis", 10_000, "count", n, "blockingTimeMillis", i));
        }
        if (i % 7 == 0) {
            String message = "Failed to allocate a 90000000 byte allocation with 16 free bytes and 40MB until OOM";
            batch.event(
                    "ooms",
                    "message",
                    message,
                    "stackTrace",
                    "java.lang.OutOfMemoryError: " + message + "\n\tat a.a.b(SourceFile:1)\n");
        }
        if (i % 6 == 2) {
            batch.event("exits", "reason", 3, "status", 0, "importance", i % 12 == 2 ? 100 : 400, "description", "low");
        }
        return i % 4 == 0 || i % 9 == 0
                ? batch.leak((i % 4 == 0 ? Bug.CART_SINGLETON : Bug.FEED_LISTENER).trace(1000L * i + 500))
                : batch;
    }

    private void post(TestBatch batch) {
        app.store(batch);
        batches.add(JsonMapper.shared().valueToTree(batch));
    }

    private void putMapping(String version) {
        app.put("mappings/" + version, "com.example.Loader -> a.a:\n    1:1:void load():42:42 -> b\n");
    }

    private void awaitEmptyQueues() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> jdbc().sql("select not exists (table rollup_queue) and not exists (table regroup_queue)")
                        .query(Boolean.class)
                        .single());
    }

    private JdbcClient jdbc() {
        return JdbcClient.create(new DriverManagerDataSource(database));
    }
}
