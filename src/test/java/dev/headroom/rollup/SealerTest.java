package dev.headroom.rollup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.database.Lock;
import dev.headroom.query.Dimension;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import java.time.Clock;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** That sealing changes no figure is also part of ExactFiguresTest. */
class SealerTest {
    private static final long HOUR = 3_600_000;

    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();
    private final App stored = server.stored(app);

    @Test
    void aPastHourIsSealedByItselfAndTheCurrentOneIsNot() {
        long now = server.bean(Clock.class).millis();
        add(now - 30 * HOUR, 1_200, 1);
        add(now, 1_200, 1);
        server.jdbc()
                .sql("update open_periods set since = since - interval '1 minute' where app_number = ?")
                .param(stored.number())
                .update();

        await().until(() -> rowsBefore(now - 24 * HOUR, "cohorts is null and hours = 1") == 0);

        assertThat(rowsBefore(now - 24 * HOUR, "hours = 1 and layout = 9")).isEqualTo(1);
        assertThat(rowsBefore(now + HOUR, "hours = 1 and layout = 9 and cohorts is null"))
                .isEqualTo(1_200);
        assertThat(app.groups("heap-utilization?groupBy=").at("/0/snapshots").asLong())
                .isEqualTo(2_400);
    }

    @Test
    void lateChangesJoinSealedRowsThatAreFull() {
        long at = server.bean(Clock.class).millis() - 30 * HOUR;

        for (int round = 0; round < 2; round++) {
            add(at, 1_500, 400);
            server.bean(Sealer.class).sealAll(stored);
        }

        assertThat(rowsBefore(at + HOUR, "hours = 1 and layout = 9")).isBetween(3L, 4L);
        assertThat(app.groups("heap-utilization?groupBy=apiLevel"))
                .hasSize(1_500)
                .allMatch(group -> group.get("snapshots").asLong() == 800);
    }

    /** A cohort for each of so many API levels, each with a snapshot in so many buckets. */
    private void add(long at, int cohorts, int buckets) {
        var writer = new RollupWriter(server.bean(JdbcTemplate.class));
        for (int level = 0; level < cohorts; level++) {
            var summary = new Summary();
            IntStream.range(0, buckets)
                    .forEach(bucket -> summary.of(Measure.UTILIZATION).add(bucket, 1));
            writer.add(new Capping.CappedCell(
                    stored.number(), at - at % HOUR, Map.of(Dimension.API_LEVEL, String.valueOf(level)), summary, 1));
        }
        server.bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            Lock.ROLLUP.take(server.jdbc());
            writer.write();
        });
    }

    private long rowsBefore(long end, String condition) {
        return server.count(
                "rollups where app_number = ? and at < from_millis(?) and " + condition, stored.number(), end);
    }
}
