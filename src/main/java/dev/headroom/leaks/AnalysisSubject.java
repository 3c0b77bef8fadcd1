package dev.headroom.leaks;

import dev.headroom.database.Rows;
import dev.headroom.query.Window;
import dev.headroom.recaps.Recap;
import dev.headroom.recaps.RecapCohort;
import dev.headroom.recaps.RecapSubject;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Recaps the analyses that are not from logs, clean ones included. */
@Component
class AnalysisSubject implements RecapSubject<AnalysisCell> {
    /** A cohort has only one cell. */
    static final String TOPIC = "";

    private static final String ROWS = """
            select %s, count(*) as analyses, min(a.at) as first_at
            from leak_analyses a join sessions s on s.key = a.session_key
            where a.app_number = ? and a.at >= ? and a.at < ? and a.origin <> 'logcat' group by %1$s""".formatted(RecapCohort.COLUMNS);

    private final JdbcClient jdbc;

    AnalysisSubject(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public String name() {
        return "analyses";
    }

    @Override
    public AnalysisCell newCell() {
        return new AnalysisCell();
    }

    @Override
    public void addRows(int app, Window hour, Recap<AnalysisCell> into) {
        jdbc.sql(ROWS)
                .params(app, Rows.timestamp(hour.from()), Rows.timestamp(hour.to()))
                .query((RowCallbackHandler) row -> into.cell(RecapCohort.fromRow(row), TOPIC)
                        .add(row.getLong("analyses"), Rows.millis(row, "first_at")));
    }

    @Override
    public String hoursOfSessions() {
        return "select distinct date_trunc('hour', at) from leak_analyses where session_key = any(:keys)";
    }
}
