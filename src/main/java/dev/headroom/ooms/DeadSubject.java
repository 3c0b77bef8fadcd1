package dev.headroom.ooms;

import dev.headroom.database.Rows;
import dev.headroom.query.Dimension;
import dev.headroom.query.SessionSql;
import dev.headroom.query.Window;
import dev.headroom.recaps.Recap;
import dev.headroom.recaps.RecapCohort;
import dev.headroom.recaps.RecapSubject;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Recaps the sessions that join rates and died or were killed for memory, to tell which were one install's. */
@Component
class DeadSubject implements RecapSubject<DeadSessions> {
    /** A cell's topic is their values, with tabs between. The release gate compares only sessions alike in them. */
    static final List<Dimension> TOPIC = List.of(Dimension.PROCESS, Dimension.ORIGIN, Dimension.FOREGROUND);

    private static final String HASH = "hashtextextended(s.install_id, 0)";

    private static final String ROWS = """
            select %s, concat_ws(e'\\t', %s) as topic, coalesce(%s, %d) as install, s.started_at, s.oom_kind is not null as of_oom
            from sessions s
            where s.app_number = ? and s.started_at >= ? and s.started_at < ? and s.counted and %s""".formatted(
                    RecapCohort.COLUMNS,
                    TOPIC.stream().map(Dimension::sql).collect(Collectors.joining(", ")),
                    HASH,
                    DeadSessions.ANONYMOUS,
                    SessionSql.DIED);

    private static final String IDS = """
            select distinct %1$s as install, s.install_id from sessions s
            where s.app_number = ? and s.started_at = any(?::timestamptz[]) and %2$s and %1$s = any(?)""".formatted(HASH, SessionSql.DIED);

    private final JdbcClient jdbc;

    DeadSubject(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public String name() {
        return "dead";
    }

    @Override
    public DeadSessions newCell() {
        return new DeadSessions();
    }

    @Override
    public void addRows(int app, Window hour, Recap<DeadSessions> into) {
        jdbc.sql(ROWS)
                .params(app, Rows.timestamp(hour.from()), Rows.timestamp(hour.to()))
                .query((RowCallbackHandler) row -> into.cell(RecapCohort.fromRow(row), row.getString("topic"))
                        .add(row.getLong("install"), Rows.millis(row, "started_at"), row.getBoolean("of_oom")));
    }

    @Override
    public String hoursOfSessions() {
        return "select distinct date_trunc('hour', started_at) from sessions s where key = any(:keys) and "
                + SessionSql.DIED;
    }

    /** The ids of the groups' worst installs, by their hashes. */
    Map<Long, String> worstIds(int app, Collection<DeathsByInstall> groups) {
        String[] starts = groups.stream()
                .filter(DeathsByInstall::hasInstalls)
                .map(group -> Instant.ofEpochMilli(group.worstStart()).toString())
                .distinct()
                .toArray(String[]::new);
        long[] hashes = groups.stream().mapToLong(DeathsByInstall::worstInstall).toArray();
        Map<Long, String> ids = new HashMap<>();
        jdbc.sql(IDS).params(app, starts, hashes).query((RowCallbackHandler)
                row -> ids.put(row.getLong("install"), row.getString("install_id")));
        return ids;
    }
}
