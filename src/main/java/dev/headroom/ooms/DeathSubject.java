package dev.headroom.ooms;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.headroom.database.Rows;
import dev.headroom.query.SessionSql;
import dev.headroom.query.Window;
import dev.headroom.recaps.Recap;
import dev.headroom.recaps.RecapCohort;
import dev.headroom.recaps.RecapSubject;
import dev.headroom.telemetry.OomKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Recaps the sessions that join rates and died of an OOM, at their start, for {@code oom-shares}. */
@Component
class DeathSubject implements RecapSubject<DeathCell> {
    private static final String ROWS = """
            select distinct on (s.key) %s, %s as install, s.key, s.started_at, s.oom_kind, o.screen
            from sessions s left join ooms o on %s
            where s.app_number = ? and s.started_at >= ? and s.started_at < ? and s.oom_kind is not null and s.counted
            order by s.key, o.screen""".formatted(RecapCohort.COLUMNS, SessionSql.INSTALL, FatalOoms.ITS_DEATH);

    private final JdbcClient jdbc;

    DeathSubject(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public String name() {
        return "deaths";
    }

    @Override
    public DeathCell newCell() {
        return new DeathCell();
    }

    @Override
    public void addRows(int app, Window hour, Recap<DeathCell> into) {
        jdbc.sql(ROWS)
                .params(app, Rows.timestamp(hour.from()), Rows.timestamp(hour.to()))
                .query((RowCallbackHandler) row -> {
                    var topic = new OomTopic(OomKind.of(row.getString("oom_kind")), null, row.getString("screen"));
                    into.cell(RecapCohort.fromRow(row), topic.text())
                            .add(new DeathCell.Death(
                                    Hashing.xxh3_64().hashCharsToLong(row.getString("install")),
                                    Rows.millis(row, "started_at"),
                                    row.getObject("key", UUID.class).getMostSignificantBits()));
                });
    }

    @Override
    public String hoursOfSessions() {
        return "select distinct date_trunc('hour', started_at) from sessions where key = any(:keys) and oom_kind is not null";
    }

    /** Where an install died in only one cohort all day, no query can part its deaths, so its first is known. */
    @Override
    public void condense(Recap<DeathCell> day) {
        Map<Long, RecapCohort> cohortOf = new HashMap<>();
        Set<Long> inSeveral = new HashSet<>();
        day.byCohort().forEach((cohort, cells) -> {
            for (DeathCell cell : cells.values()) {
                for (DeathCell.Death death : cell.listed()) {
                    if (!cohortOf.computeIfAbsent(death.install(), first -> cohort)
                            .equals(cohort)) {
                        inSeveral.add(death.install());
                    }
                }
            }
        });
        day.byCohort()
                .values()
                .forEach(cells ->
                        DeathCell.countFirstOfEachDay(cells.values(), install -> !inSeveral.contains(install)));
    }
}
