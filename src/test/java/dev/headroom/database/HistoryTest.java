package dev.headroom.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

@ExtendWith(OutputCaptureExtension.class)
class HistoryTest {
    private static final String RETENTION = "/api/v1/retention";
    private static final Duration TWO_YEARS = Duration.ofDays(730);

    @Test
    void aWrongClockDeletesNothingUntilAnAdminConfirms(CapturedOutput log) throws SQLException {
        try (var server = new TestServer(TestDatabase.create(), "headroom.retention.raw-days=2")) {
            Api api = server.api();
            TestApp app = server.newApp();
            app.store(new TestBatch("old").snapshotMib(100).oom());
            assertThat(api.get(RETENTION).ok().has("held")).isFalse();

            // The change that is still queued must reach its rollup too.
            server.clock().advance(TWO_YEARS);
            server.expire();
            server.rollUp();
            JsonNode held = api.get(RETENTION).ok().get("held");
            app.store(batchOfNow(server));
            assertThat(api.processMetric("headroom_expiry_held")).isOne();
            assertThat(log).contains("Expiry is held").doesNotContain("Dropped");

            server.clock().advance(TWO_YEARS.negated());
            api.admin("POST", RETENTION + "/confirm", held).problem(409);
            assertThat(api.get(RETENTION).ok().has("held")).isFalse();
            server.expire();
            assertThat(api.processMetric("headroom_expiry_held")).isZero();
            assertThat(app.get("sessions/old").get("heapSnapshots")).hasSize(1);
            assertThat(app.groups("oom-rate").at("/0/oomSessions").asInt()).isOne();

            server.clock().advance(TWO_YEARS);
            held = api.get(RETENTION).ok().get("held");
            api.send("POST", RETENTION + "/confirm", app.key(), held).problem(403);
            assertThat(api.admin("POST", RETENTION + "/confirm", held).ok().get("kept"))
                    .isEqualTo(held);
            server.expire();
            api.get(app.path("sessions/old")).problem(404);
            assertThat(log)
                    .contains("Dropped the partition batches_", "Dropped the partition rollups_")
                    .contains("Deleted 1 sessions of " + app.id());

            ingestGoesOnUnderAForgottenTransaction(server, app);
        }
    }

    private static void ingestGoesOnUnderAForgottenTransaction(TestServer server, TestApp app) throws SQLException {
        String oldest = partitions(server).get(0);
        try (Connection analyst = DriverManager.getConnection(server.database().url());
                Statement statement = analyst.createStatement()) {
            analyst.setAutoCommit(false);
            statement.execute("lock table batches, rollups in access share mode");

            server.leap(Duration.ofDays(40));
            server.bean(Partitions.class).maintain();
            app.store(batchOfNow(server));
            server.rollUp();

            assertThat(app.groups("heap-utilization").at("/0/snapshots").asInt())
                    .isOne();
            assertThat(partitions(server)).contains(oldest);
        }
        server.age(Duration.ZERO);
        assertThat(partitions(server)).doesNotContain(oldest);
    }

    /** To Headroom, data from two years ago and a clock that is two years ahead look the same. */
    @Test
    void theFirstStartAfterAnUpgradeTrustsNeitherClockNorSettings() {
        TestDatabase database = TestDatabase.createUndistributed();
        database.migrateAs010Did();
        LocalDate lastRun = LocalDate.now(ZoneOffset.UTC).minusYears(2);
        LocalDate firstDay = lastRun.minusDays(40);
        LocalDate firstMonth = lastRun.minusMonths(15).withDayOfMonth(1);
        partitionAs010Did(database, "batches", firstDay, firstDay.plusDays(1));
        partitionAs010Did(database, "batches", lastRun.plusDays(3), lastRun.plusDays(4));
        partitionAs010Did(database, "rollups", firstMonth, firstMonth.plusMonths(1));

        try (var server = new TestServer(database, "headroom.retention.raw-days=2")) {
            JsonNode status = server.api().get(RETENTION).ok();
            assertThat(status.at("/kept/rawFrom").asString()).startsWith(firstDay.toString());
            assertThat(status.at("/kept/rollupsFrom").asString()).startsWith(firstMonth.toString());
            assertThat(partitions(server)).contains(name("batches", firstDay));

            // A second replica's six days are the same six days.
            Cutoffs cutoffs = server.bean(Cutoffs.class);
            var other = new Cutoffs(
                    server.bean(ExpiryTable.class),
                    server.bean(TransactionTemplate.class),
                    server.bean(Retention.class),
                    server.clock(),
                    new SimpleMeterRegistry());
            cutoffs.advance(Duration.ofDays(6));
            other.advance(Duration.ofDays(6));
            assertThat(other.status().held()).isNotNull();

            cutoffs.advance(Duration.ofDays(1));
            server.expire();
            assertThat(partitions(server)).hasSize(6);
        }
    }

    private static TestBatch batchOfNow(TestServer server) {
        return new TestBatch().startedAt(server.clock().millis() - 1000).snapshotMib(50);
    }

    private static void partitionAs010Did(TestDatabase database, String table, LocalDate from, LocalDate to) {
        database.jdbc()
                .sql("create table %s partition of %s for values from ('%s 00:00Z') to ('%s 00:00Z')"
                        .formatted(name(table, from), table, from, to))
                .update();
    }

    private static String name(String table, LocalDate from) {
        return table + "_" + from.format(DateTimeFormatter.BASIC_ISO_DATE);
    }

    private static List<String> partitions(TestServer server) {
        return server.jdbc()
                .sql(
                        "select inhrelid::regclass::text from pg_inherits where inhparent = 'batches'::regclass order by 1")
                .query(String.class)
                .list();
    }
}
