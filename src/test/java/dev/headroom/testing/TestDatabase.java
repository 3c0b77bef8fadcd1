package dev.headroom.testing;

import dev.headroom.database.DataFolder;
import dev.headroom.database.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * An empty schema in a real PostgreSQL: the one that {@code headroom.test.database-url} names, else a container where
 * Docker runs, else the embedded one.
 */
public record TestDatabase(String url, String schema) {
    private static final List<AutoCloseable> CLEAN_UP = new ArrayList<>();
    private static String serverUrl;

    /** On Citus, the schema comes migrated and distributed. */
    public static TestDatabase create() {
        TestDatabase database = createUndistributed();
        if (database.hasCitus()) {
            database.migrateTo("latest");
            database.distribute();
        }
        return database;
    }

    public static synchronized TestDatabase createUndistributed() {
        if (serverUrl == null) {
            serverUrl = startServer();
            Runtime.getRuntime().addShutdownHook(new Thread(TestDatabase::cleanUp));
        }
        String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
        var database =
                new TestDatabase(serverUrl + (serverUrl.contains("?") ? "&" : "?") + "currentSchema=" + schema, schema);
        database.jdbc().sql("create schema " + schema).update();
        if (System.getProperty("headroom.test.database-url") != null) {
            onExit(() ->
                    database.jdbc().sql("drop schema " + schema + " cascade").update());
        }
        return database;
    }

    /** The URL, with credentials, of the embedded database that runs in a data folder. */
    public static String embeddedUrl(Path data) throws IOException {
        return "jdbc:postgresql://127.0.0.1:%s/postgres?user=headroom&password=%s"
                .formatted(
                        embeddedPort(data),
                        Files.readString(data.resolve("postgres-password")).strip());
    }

    public static String embeddedPort(Path data) throws IOException {
        return pidFile(data).get(3);
    }

    /** The main process of the embedded database that runs in a data folder. */
    public static ProcessHandle postmaster(Path data) throws IOException {
        return ProcessHandle.of(Long.parseLong(pidFile(data).get(0))).orElseThrow();
    }

    /** Closes something at the end of the test run, before the database goes. */
    public static synchronized void onExit(AutoCloseable resource) {
        CLEAN_UP.add(0, resource);
    }

    /** A new connection for each statement. */
    public JdbcClient jdbc() {
        return JdbcClient.create(new DriverManagerDataSource(url));
    }

    /** Gives an empty schema the tables of release 0.1.0. */
    public void migrateAs010Did() {
        migrateTo("6");
    }

    public boolean hasCitus() {
        return jdbc().sql("select exists (select from pg_extension where extname = 'citus')")
                .query(Boolean.class)
                .single();
    }

    /** Runs the script that operators run. */
    public void distribute() {
        try {
            jdbc().sql(Files.readString(Path.of("db/citus/distribute.sql"))).update();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void migrateTo(String version) {
        Flyway.configure()
                .dataSource(new DriverManagerDataSource(url))
                .target(version)
                .load()
                .migrate();
    }

    private static List<String> pidFile(Path data) throws IOException {
        return Files.readAllLines(data.resolve("postgres/postmaster.pid"));
    }

    private static String startServer() {
        String named = System.getProperty("headroom.test.database-url");
        if (named != null) {
            return named;
        }
        if (DockerClientFactory.instance().isDockerAvailable()) {
            var container = new PostgreSQLContainer("postgres:15");
            container.start();
            return container.getJdbcUrl() + "&user=" + container.getUsername() + "&password=" + container.getPassword();
        }
        try {
            Path folder = Files.createTempDirectory("headroom-test");
            onExit(() -> FileSystemUtils.deleteRecursively(folder));
            var server = new EmbeddedPostgres(
                    new DataFolder(new MockEnvironment().withProperty("headroom.data-dir", folder.toString())));
            onExit(server);
            return embeddedUrl(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static synchronized void cleanUp() {
        for (AutoCloseable resource : CLEAN_UP) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println("Could not clean up: " + e);
            }
        }
    }
}
