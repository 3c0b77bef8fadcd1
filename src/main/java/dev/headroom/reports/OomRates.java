package dev.headroom.reports;

import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The {@code oom-rate} report. */
@Component
public class OomRates {
    private static final List<Measure> MEASURES = List.of(Measure.SESSIONS);

    private final Rollups rollups;
    private final JdbcClient jdbc;

    OomRates(Rollups rollups, JdbcClient jdbc) {
        this.rollups = rollups;
        this.jdbc = jdbc;
    }

    /** From the rollups alone, and so without {@code affectedInstalls}. */
    public List<Group<OomRate>> rates(Query query) {
        return rollups.read(query, MEASURES, (key, summary) -> OomRate.of(summary.of(Measure.SESSIONS), null));
    }

    public List<Group<OomRate>> ratesWithInstalls(Query query) {
        // Distinct installs don't add up across rows, so no rollup can hold them.
        SessionSql sql = new SessionSql(jdbc, query).cappedLikeRollups();
        Map<GroupKey, Long> installs = new HashMap<>();
        sql.statement("""
                select group_at, group_values, count(*) as installs from (
                    select distinct %s, s.install_id from sessions s
                    where %s and s.oom_kind is not null and s.counted and s.install_id is not null) affected
                group by 1, 2""".formatted(sql.group("s.started_at"), sql.where("s.started_at")))
                .query((RowCallbackHandler) row -> installs.put(sql.key(row), row.getLong("installs")));
        return rollups.read(
                query,
                MEASURES,
                (key, summary) -> OomRate.of(summary.of(Measure.SESSIONS), installs.getOrDefault(key, 0L)));
    }
}
