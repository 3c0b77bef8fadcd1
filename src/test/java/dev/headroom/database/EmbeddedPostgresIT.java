package dev.headroom.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.Programs;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedPostgresIT {
    @Test
    void itIsPrivateDurableAndRecoversUnaided(@TempDir Path folder) throws Exception {
        Map<String, String> noToken = Map.of("HEADROOM_ADMIN_TOKEN", "");
        Path data = folder.resolve("data");
        Files.setPosixFilePermissions(Files.createDirectory(data), PosixFilePermissions.fromString("rwxr-xr-x"));
        TestApp app;
        try (var first = new JarServer(folder, noToken)) {
            app = new Api(
                            first.api().url(),
                            Files.readString(data.resolve("admin-token")).strip())
                    .newApp();
            assertThat(first.log())
                    .contains(data.resolve("admin-token").toString())
                    .doesNotContain(app.api().adminToken());
            checkPrivateAndDurable(data);
            Api api = app.api();
            assertThat(api.processMetric("headroom_database_disk_free_bytes"))
                    .isPositive()
                    .isLessThan(api.processMetric("headroom_database_disk_capacity_bytes"));
            await().until(() -> api.processMetric("headroom_database_size_bytes") > 1_000_000);
            try (var second = new JarServer(folder, noToken)) {
                assertThat(second.process().waitFor()).isNotZero();
                assertThat(second.log()).contains("Another Headroom is using");
            }
            app.store(new TestBatch().oom());
            first.kill();
        }

        try (var restarted = new JarServer(folder, noToken)) {
            TestApp again = app.on(new Api(restarted.api().url(), app.api().adminToken()));
            await().untilAsserted(() -> assertThat(
                            again.groups("oom-rate").at("/0/oomSessions").asInt(0))
                    .isOne());

            TestDatabase.postmaster(data).destroyForcibly();
            var batch = new TestBatch();
            await().until(() -> again.post(batch).status() == 200
                    && again.api().get(again.path("oom-rate")).body().contains("\"sessions\":2"));
        }
        assertThat(data.resolve("postgres/postmaster.pid"))
                .as("it stops with Headroom")
                .doesNotExist();
    }

    @Test
    void aUserWithoutAPasswdEntryCanStartIt(@TempDir Path root) throws Exception {
        assumeTrue(PostgresPrograms.ROOT, "only root can become another user");
        assumeTrue(
                Programs.run("", "env", "LD_PRELOAD=libnss_wrapper.so", "true").isEmpty(),
                "nss_wrapper is not installed");
        Path jar = Files.copy(JarServer.JAR, root.resolve("headroom.jar"));
        Path data = Files.createDirectory(root.resolve("data"));
        Programs.run("", "chmod", "a+rx", root.toString(), jar.toString());
        Programs.run("", "chmod", "1777", data.toString());
        List<String> namelessJava =
                List.of(Programs.find("setpriv"), "--reuid=54321", "--regid=54321", "--clear-groups", JarServer.JAVA);

        try (var server = new JarServer(root, Map.of(), namelessJava, JarServer.QUICK_START, jar)) {
            server.api().newApp().store(new TestBatch().oom());
            assertThat(Files.getAttribute(data.resolve("postgres"), "unix:uid")).isEqualTo(54321);
        }
    }

    private static void checkPrivateAndDurable(Path data) throws IOException, SQLException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
                .isEqualTo("rwx------");
        for (String secret : List.of("admin-token", "postgres-password", "postgres.env")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve(secret))))
                    .isEqualTo("rw-------");
        }
        assertThat(TestDatabase.postmaster(data).info().user()).isNotEqualTo(Optional.of("root"));
        String url = "jdbc:postgresql://127.0.0.1:" + TestDatabase.embeddedPort(data) + "/postgres";
        assertThatThrownBy(() ->
                        DriverManager.getConnection(url, "headroom", "postgres").close())
                .hasMessageContaining("password authentication failed");
        try (Connection connection = DriverManager.getConnection(
                        url,
                        "headroom",
                        Files.readString(data.resolve("postgres-password")).strip());
                var statement = connection.prepareStatement(
                        "select concat_ws(' ', current_setting('fsync'), current_setting('synchronous_commit'), version())");
                ResultSet row = statement.executeQuery()) {
            row.next();
            assertThat(row.getString(1)).startsWith("on on PostgreSQL " + PostgresPrograms.VERSION + ".");
        }
    }
}
