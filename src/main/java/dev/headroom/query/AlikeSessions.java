package dev.headroom.query;

import dev.headroom.database.Rows;
import dev.headroom.store.Outcome;
import dev.headroom.store.Sessions;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.OomKind;
import dev.headroom.telemetry.Origin;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * So many sessions of one group, which ran on like devices and ended alike.
 *
 * @param device has only what decides whether a kill would be reported
 */
public record AlikeSessions(
        GroupKey group,
        long sessions,
        Origin origin,
        Device device,
        @Nullable Long growthLimitBytes,
        Outcome outcome) {

    private static final String ENDING =
            "s.origin, s.api_level, s.reports_low_memory_kills, s.oom_kind, s.memory_kill, s.exit_reason, s.exit_state";
    private static final String PEAKS = ", s.growth_limit_bytes, s.peak_bytes, s.anon_peak_bytes";

    /**
     * Passes on the sessions that started in a query's window, a series in the order of its times. Few sessions have
     * the same peaks, so those cost a row each, and are read only on request. It streams within a transaction.
     */
    public static void forEach(SessionSql sql, boolean withPeaks, Consumer<AlikeSessions> action) {
        String columns = ENDING + (withPeaks ? PEAKS : "");
        String alike = SessionSql.ofLiveAndErased(
                table -> "select %s, count(*) as sessions, %s from %s s where %s group by 1, 2, %s"
                        .formatted(sql.group("s.started_at"), columns, table, sql.where("s.started_at"), columns));
        sql.statement(alike + " order by 1")
                .query((RowCallbackHandler) row -> action.accept(read(sql.key(row), row, withPeaks)));
    }

    private static AlikeSessions read(GroupKey group, ResultSet row, boolean withPeaks) throws SQLException {
        String kind = row.getString("oom_kind");
        return new AlikeSessions(
                group,
                row.getLong("sessions"),
                Origin.of(row.getString("origin")),
                new Device(
                        null,
                        null,
                        null,
                        Rows.optionalInt(row, "api_level"),
                        null,
                        row.getObject("reports_low_memory_kills", Boolean.class)),
                withPeaks ? Rows.optionalLong(row, "growth_limit_bytes") : null,
                new Outcome(
                        withPeaks ? Rows.optionalLong(row, "peak_bytes") : null,
                        withPeaks ? Rows.optionalLong(row, "anon_peak_bytes") : null,
                        null,
                        kind == null ? null : OomKind.of(kind),
                        false,
                        row.getBoolean("memory_kill"),
                        Sessions.exit(row),
                        false));
    }
}
