package dev.headroom.leaks;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.database.Rows;
import dev.headroom.query.Window;
import dev.headroom.recaps.BuildTopics;
import dev.headroom.recaps.Recap;
import dev.headroom.recaps.RecapCohort;
import dev.headroom.recaps.RecapSubject;
import dev.headroom.telemetry.Origin;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Recaps the traces that are not from logs. A cell's topic is its group's signature, or one of {@link BuildTopics}. */
@Component
class TraceSubject implements RecapSubject<TraceCell> {
    /** The topic of the traces that have no group. */
    static final String UNGROUPED = "";

    private static final String ROWS = """
            select %s, s.origin, s.build, l.at, l.session_key, l.install_id, l.signature, l.leakcanary_signature, l.retained_bytes,
                   row_number() over (partition by l.session_key, l.batch_id, l.analysis, l.signature) = 1 as first_of_analysis,
                   exists (select from leaks other where other.session_key = l.session_key
                           and (other.batch_id, other.analysis) <> (l.batch_id, l.analysis)) as has_others
            from leaks l join sessions s on s.key = l.session_key
            where l.app_number = ? and l.at >= ? and l.at < ? and l.origin <> 'logcat'""".formatted(RecapCohort.COLUMNS);

    private final JdbcClient jdbc;

    TraceSubject(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public String name() {
        return "traces";
    }

    @Override
    public TraceCell newCell() {
        return new TraceCell();
    }

    @Override
    public void addRows(int app, Window hour, Recap<TraceCell> into) {
        jdbc.sql(ROWS)
                .params(app, Rows.timestamp(hour.from()), Rows.timestamp(hour.to()))
                .query((RowCallbackHandler) row -> add(row, into));
    }

    private static void add(ResultSet row, Recap<TraceCell> into) throws SQLException {
        RecapCohort cohort = RecapCohort.fromRow(row);
        TraceCell cell = into.cell(cohort, requireNonNullElse(row.getString("signature"), UNGROUPED));
        cell.addTrace(row.getString("leakcanary_signature"), Rows.optionalLong(row, "retained_bytes"));
        if (row.getBoolean("first_of_analysis")) {
            cell.addAnalysis(
                    row.getObject("session_key", UUID.class),
                    row.getBoolean("has_others"),
                    row.getString("install_id"));
        }
        if (Origin.of(row.getString("origin")).inFleet()) {
            into.cell(cohort, BuildTopics.of(row.getString("build"))).countForBuild(Rows.millis(row, "at"));
        }
    }

    @Override
    public String hoursOfSessions() {
        return "select distinct date_trunc('hour', at) from leaks where session_key = any(:keys)";
    }
}
