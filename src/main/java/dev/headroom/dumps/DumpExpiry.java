package dev.headroom.dumps;

import dev.headroom.database.Retention;
import dev.headroom.database.Rows;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Deletes uploads whose replica has died, and jobs past retention. Files and results go with their job. */
@Component
class DumpExpiry {
    private final JdbcClient jdbc;
    private final Retention retention;
    private final Clock clock;

    DumpExpiry(JdbcClient jdbc, Retention retention, Clock clock) {
        this.jdbc = jdbc;
        this.retention = retention;
        this.clock = clock;
    }

    @Scheduled(initialDelay = 1, fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
    void deleteAbandonedUploads() {
        delete("finished_at is null and status = 'UPLOADING' and held_until < now()", Map.of());
    }

    /** A result lasts as long as the leaks that it filed. */
    @Scheduled(initialDelay = 7, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void deleteExpired() {
        Instant now = clock.instant();
        delete(
                "received_at < case when status = 'DONE' then :rollup else :raw end",
                Map.of(
                        "rollup",
                        Rows.timestamp(retention.rollupStart(now)),
                        "raw",
                        Rows.timestamp(retention.rawStart(now))));
    }

    /** In short transactions, which replicas can run side by side. */
    private void delete(String condition, Map<String, ?> parameters) {
        String some = "delete from heap_dumps where id in (select id from heap_dumps where " + condition
                + " limit 100 for update skip locked)";
        while (jdbc.sql(some).params(parameters).update() > 0) {}
    }
}
