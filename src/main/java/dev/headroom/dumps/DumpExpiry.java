package dev.headroom.dumps;

import dev.headroom.database.Cutoffs;
import dev.headroom.database.Rows;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Deletes uploads whose replica has died, and jobs past retention. Files and results go with their job. */
@Component
class DumpExpiry {
    private static final Logger log = LoggerFactory.getLogger(DumpExpiry.class);

    private final JdbcClient jdbc;
    private final Cutoffs cutoffs;

    DumpExpiry(JdbcClient jdbc, Cutoffs cutoffs) {
        this.jdbc = jdbc;
        this.cutoffs = cutoffs;
    }

    @Scheduled(initialDelay = 1, fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
    void deleteAbandonedUploads() {
        delete("finished_at is null and status = 'UPLOADING' and held_until < now()", Map.of());
    }

    /** A result lasts as long as the leaks that it filed. */
    @Scheduled(initialDelay = 7, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void deleteExpired() {
        deleteBefore(cutoffs.rawStart(), cutoffs.rollupStart());
    }

    void deleteBefore(Instant rawStart, Instant rollupStart) {
        int deleted = delete(
                "received_at < case when status = 'DONE' or corrections > 0 then :rollup else :raw end",
                Map.of("rollup", Rows.timestamp(rollupStart), "raw", Rows.timestamp(rawStart)));
        if (deleted > 0) {
            log.info("Deleted {} heap dumps that are past retention", deleted);
        }
    }

    /** In short transactions, which replicas can run side by side. Returns how many. */
    private int delete(String condition, Map<String, ?> parameters) {
        String some = "delete from heap_dumps where id in (select id from heap_dumps where " + condition
                + " limit 100 for update skip locked)";
        int total = 0;
        for (int deleted; (deleted = jdbc.sql(some).params(parameters).update()) > 0; ) {
            total += deleted;
        }
        return total;
    }
}
