package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.ingest.json.BatchDoor;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.io.IOException;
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
            App app = server.bean(Apps.class).get(server.newApp().id());
            List<CompletableFuture<?>> answers = new ArrayList<>();
            for (int i = 0; i < 5000; i++) {
                byte[] json = Api.bytes(new TestBatch());
                if (i == 4500) {
                    proxy.failAtNextCommit();
                }
                answers.add(server.bean(BatchDoor.class)
                        .store(app, json, json.length, server.clock().millis()));
            }
            // Trying each would take minutes, at two seconds a connection.
            await().atMost(Duration.ofMinutes(1)).until(() -> answers.stream().allMatch(CompletableFuture::isDone));
            assertThatThrownBy(answers.get(answers.size() - 1)::join).hasMessageContaining("again");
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
