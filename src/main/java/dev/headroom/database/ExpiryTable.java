package dev.headroom.database;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps the {@link ExpiryProgress} that all replicas share. */
@Component
class ExpiryTable {
    private final JdbcClient jdbc;

    ExpiryTable(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Reads it, locked until the transaction ends. A new database has nothing to lose, and starts at {@code first}. */
    ExpiryProgress lock(ExpiryPoint first) {
        jdbc.sql("insert into expiry (as_of, raw_days, rollup_months) values (?, ?, ?) on conflict do nothing")
                .params(Rows.timestamp(first.time()), first.rawDays(), first.rollupMonths())
                .update();
        return jdbc.sql("select * from expiry for update")
                .query((row, i) -> progress(row))
                .single();
    }

    void save(ExpiryProgress progress) {
        ExpiryPoint accepted = progress.accepted();
        ExpiryProgress.Leap held = progress.held();
        jdbc.sql("""
                update expiry set running_millis = ?, as_of = ?, raw_days = ?, rollup_months = ?,
                    held_as_of = ?, held_raw_days = ?, held_rollup_months = ?, held_since_millis = ?""")
                .param(progress.running().toMillis())
                .params(Rows.timestamp(accepted.time()), accepted.rawDays(), accepted.rollupMonths())
                .param(held == null ? null : Rows.timestamp(held.to().time()))
                .param(held == null ? null : held.to().rawDays())
                .param(held == null ? null : held.to().rollupMonths())
                .param(held == null ? null : held.since().toMillis())
                .update();
    }

    private static ExpiryProgress progress(ResultSet row) throws SQLException {
        Long heldSince = Rows.optionalLong(row, "held_since_millis");
        return new ExpiryProgress(
                Duration.ofMillis(row.getLong("running_millis")),
                point(row, ""),
                heldSince == null ? null : new ExpiryProgress.Leap(point(row, "held_"), Duration.ofMillis(heldSince)));
    }

    private static ExpiryPoint point(ResultSet row, String prefix) throws SQLException {
        return new ExpiryPoint(
                Rows.instant(row, prefix + "as_of"),
                row.getInt(prefix + "raw_days"),
                row.getInt(prefix + "rollup_months"));
    }
}
