package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseFaultsTest {
    @Test
    void connectionsCutInMidCommit() throws IOException {
        TestDatabase database = TestDatabase.create();
        try (var proxy = new CuttingProxy(database.url());
                var server = serverBehind(proxy, database);
                var traffic = new Traffic(server.newApp(), server.clock())) {
            traffic.awaitProgress();
            proxy.arm(true);
            // A duplicate shows that a commit took effect and its answer was lost.
            await().atMost(Duration.ofMinutes(2)).until(() -> traffic.duplicates() > 20);
            traffic.awaitProgress();
            proxy.arm(false);
            traffic.finishAndCheck();
        }
    }

    @Test
    void aLastingOutageRefusesAWholeGroupWithoutTryingEachBatch() throws IOException {
        TestDatabase database = TestDatabase.create();
        try (var proxy = new CuttingProxy(database.url());
                var server = serverBehind(proxy, database)) {
            App app = server.stored(server.newApp());
            List<CompletableFuture<?>> answers = new ArrayList<>();
            for (int i = 0; i < 5000; i++) {
                if (i == 4500) {
                    proxy.failAtNextCommit();
                }
                answers.add(server.submit(app, new TestBatch()));
            }
            await().until(() -> answers.stream().allMatch(CompletableFuture::isDone));
            assertThatThrownBy(answers.get(answers.size() - 1)::join).hasMessageContaining("again");
            // Each try waits in vain for a connection.
            assertThat(server.bean(MeterRegistry.class)
                            .get("hikaricp.connections.timeout")
                            .tag("pool", "ingest")
                            .counter()
                            .count())
                    .isLessThan(10);
        }
    }

    /** Connections that are opened while the table has a row stay read-only, as those to a demoted primary do. */
    @Test
    void afterAFailoverThatLeftTheOldPrimaryReadOnly() {
        TestDatabase database = TestDatabase.create();
        String demoted = database.schema() + "_failover.demoted";
        database.jdbc()
                .sql("create schema %s_failover; create table %s ()".formatted(database.schema(), demoted))
                .update();
        try (var server = new TestServer(
                new TestDatabase(database.url() + "&ApplicationName=" + database.schema(), database.schema()),
                "spring.datasource.hikari.connection-init-sql=select set_config('default_transaction_read_only', 'on', false) from "
                        + demoted,
                "logging.level.root=off",
                "logging.level.dev.headroom=off")) {
            TestApp app = server.newApp();
            assertThat(server.api().readiness()).isEqualTo(200);

            database.jdbc().sql("insert into " + demoted + " default values").update();
            database.jdbc()
                    .sql("select pg_terminate_backend(pid) from pg_stat_activity where application_name = ?")
                    .param(database.schema())
                    .query(row -> {});
            await().untilAsserted(() ->
                    assertThat(app.post(new TestBatch()).problem(503)).contains("read-only"));
            await().untilAsserted(() -> app.get("oom-rate"));
            await().during(Duration.ofSeconds(1)).until(() -> server.api().readiness() == 503);

            database.jdbc().sql("delete from " + demoted).update();
            await().until(() -> app.post(new TestBatch()).status() == 200);
            await().until(() -> server.api().readiness() == 200);
        } finally {
            database.jdbc()
                    .sql("drop schema %s_failover cascade".formatted(database.schema()))
                    .update();
        }
    }

    @Test
    void aMigrationMayTakeLongerThanAnyOtherStatement(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("R__slow.sql"), "select pg_sleep(2.2)");
        try (var server = new TestServer(
                TestDatabase.create(),
                "spring.flyway.locations=classpath:db/migration,filesystem:" + folder,
                "spring.datasource.hikari.data-source-properties.socketTimeout=2")) {
            assertThatThrownBy(() -> server.jdbc().sql("select pg_sleep(3)").query(row -> {}))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void migrationsRunInUtcWhateverTheServersZone(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("R__zone.sql"), "create table zone as select current_setting('TimeZone')");
        try (var server = new TestServer(
                TestDatabase.create(), "spring.flyway.locations=classpath:db/migration,filesystem:" + folder)) {
            assertThat(server.jdbc().sql("table zone").query(String.class).single())
                    .isEqualTo("UTC");
        }
    }

    @Test
    void midnightsAMonthsEndAndRetentionDuringWrites() {
        assertThat(ZoneId.systemDefault().getRules().getOffset(Instant.now()))
                .as("the build's time zone")
                .isNotEqualTo(ZoneOffset.UTC);
        try (var server = new TestServer(
                        TestDatabase.create(), "headroom.retention.raw-days=5", "headroom.ingest.writers=2");
                var traffic = new Traffic(server.newApp(), server.clock())) {
            for (int step = 0; step < 16; step++) {
                traffic.awaitProgress();
                Instant now = server.clock().instant();
                server.age(Duration.between(
                        now,
                        now.truncatedTo(ChronoUnit.DAYS)
                                .plus(step == 0 ? 1 : 2, ChronoUnit.DAYS)
                                .minusMillis(50)));
            }
            traffic.finishAndCheck();
            Instant oldest = server.jdbc()
                    .sql("select min(received_at) from batches")
                    .query(OffsetDateTime.class)
                    .single()
                    .toInstant();
            assertThat(oldest).isAfter(server.clock().instant().minus(Duration.ofDays(7)));
        }
    }

    /** Quiet, since every cut would log a failure. */
    private static TestServer serverBehind(CuttingProxy proxy, TestDatabase database) {
        return new TestServer(
                new TestDatabase(proxy.jdbcUrl(), database.schema()),
                "logging.level.root=off",
                "logging.level.dev.headroom=error");
    }
}
