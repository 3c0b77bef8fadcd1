package dev.headroom.ooms;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.database.Rows;
import dev.headroom.query.SessionSql;
import dev.headroom.query.Window;
import dev.headroom.recaps.BuildTopics;
import dev.headroom.recaps.Recap;
import dev.headroom.recaps.RecapCohort;
import dev.headroom.recaps.RecapSubject;
import dev.headroom.telemetry.OomKind;
import dev.headroom.telemetry.Origin;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Recaps the fleet's OOMs at their own times, for the {@code ooms} report. */
@Component
class OomSubject implements RecapSubject<OomCell> {
    private static final String ROWS = """
            select %s, s.origin, s.build, %s as install, o.session_key, o.at, o.kind, o.stack_signature, o.screen, o.fatal,
                   o.text_dropped, o.requested_bytes, o.stack_digest is not null as has_stack,
                   exists (select from ooms other where other.session_key = o.session_key
                           and (other.batch_id, other.position) <> (o.batch_id, o.position)) as has_others
            from ooms o join sessions s on s.key = o.session_key
            where o.app_number = ? and o.at >= ? and o.at < ?""".formatted(RecapCohort.COLUMNS, SessionSql.INSTALL);

    private final JdbcClient jdbc;

    OomSubject(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public String name() {
        return "ooms";
    }

    @Override
    public OomCell newCell() {
        return new OomCell();
    }

    @Override
    public void addRows(int app, Window hour, Recap<OomCell> into) {
        jdbc.sql(ROWS)
                .params(app, Rows.timestamp(hour.from()), Rows.timestamp(hour.to()))
                .query((RowCallbackHandler) row -> {
                    if (Origin.of(row.getString("origin")).inFleet()) {
                        add(row, into);
                    }
                });
    }

    private static void add(ResultSet row, Recap<OomCell> into) throws SQLException {
        RecapCohort cohort = RecapCohort.fromRow(row);
        OomKind kind = OomKind.of(row.getString("kind"));
        String stack = row.getString("stack_signature");
        String screen = row.getString("screen");
        UUID session = row.getObject("session_key", UUID.class);
        boolean hasOthers = row.getBoolean("has_others");
        boolean fatal = row.getBoolean("fatal");
        Long requestedBytes = Rows.optionalLong(row, "requested_bytes");

        OomCell group = into.cell(cohort, new OomTopic(kind, stack, stack == null ? screen : null).text());
        group.count(session, hasOthers, fatal);
        group.offerSample(row.getBoolean("has_stack"), fatal, Rows.instant(row, "at"));
        if (fatal) {
            group.addFatalInstall(row.getString("install"));
        }
        if (row.getBoolean("text_dropped")) {
            group.addTextDropped();
        }
        if (requestedBytes != null) {
            group.addSize(requestedBytes);
        }
        if (row.getBoolean("has_stack")) {
            into.cell(cohort, BuildTopics.of(row.getString("build"))).countForBuild(Rows.instant(row, "at"));
        }
        if (stack != null) {
            into.cell(cohort, new OomTopic(kind, stack, requireNonNullElse(screen, "")).text())
                    .count(session, hasOthers, fatal);
        }
    }

    @Override
    public String hoursOfSessions() {
        return "select distinct date_trunc('hour', at) from ooms where session_key = any(:keys)";
    }
}
