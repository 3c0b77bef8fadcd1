package dev.headroom.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Programs;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.Driver;

class PgBouncerTest {
    private final String program = Programs.find("pgbouncer");
    private Process bouncer;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        if (bouncer != null) {
            bouncer.destroy();
            bouncer.onExit().join();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void transactionModeIsRefusedWithTheCure(int roundRobin) throws IOException {
        TestDatabase pooled = behindPgBouncer("transaction", roundRobin);

        assertThatThrownBy(() -> new TestServer(pooled, "logging.level.root=off").close())
                .rootCause()
                .hasMessageContaining("pool_mode=session");
    }

    @Test
    void sessionModeWorks() throws IOException {
        try (var server = new TestServer(behindPgBouncer("session", 0))) {
            TestApp app = server.newApp();
            // The driver prepares a statement on the server at its fifth use.
            for (int i = 0; i < 10; i++) {
                app.store(new TestBatch().oom());
            }
            server.rollUp();

            assertThat(app.groups("oom-rate").at("/0/oomSessions").asInt()).isEqualTo(10);
            assertThat(server.api().readiness()).isEqualTo(200);
        }
    }

    private TestDatabase behindPgBouncer(String mode, int roundRobin) throws IOException {
        TestDatabase database = TestDatabase.create();
        Properties url = Driver.parseURL(database.url(), null);
        int port = Programs.freePort();
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                headroom = host=%s port=%s dbname=%s user=%s password=%s connect_query='set search_path = %s'
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                ; The default would also undo connect_query, which chooses the test's schema.
                server_reset_query = deallocate all
                pool_mode = %s
                server_round_robin = %d
                """.formatted(
                        url.get("PGHOST"),
                        url.get("PGPORT"),
                        url.get("PGDBNAME"),
                        url.get("user"),
                        url.getProperty("password", "none"),
                        database.schema(),
                        port,
                        mode,
                        roundRobin));
        List<String> command = new ArrayList<>(List.of(program, "--quiet", settings.toString()));
        if (PostgresPrograms.ROOT) {
            command.add(1, "--user=nobody");
        }
        bouncer = new ProcessBuilder(command).start();
        var pooled = new TestDatabase("jdbc:postgresql://127.0.0.1:" + port + "/headroom?user=any", database.schema());
        await().ignoreExceptions()
                .until(() ->
                        pooled.jdbc().sql("select true").query(Boolean.class).single());
        return pooled;
    }
}
