package dev.headroom.reports;

import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.telemetry.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** The {@code oom-rate} report. */
@Component
public class OomRates {
    private static final List<Measure> MEASURES = List.of(Measure.SESSIONS);

    private final Rollups rollups;

    OomRates(Rollups rollups) {
        this.rollups = rollups;
    }

    /** From the rollups alone, and so without {@code affectedInstalls}. */
    public List<Group<OomRate>> rates(Query query) {
        return rollups.read(query, MEASURES, (key, summary) -> OomRate.of(summary.of(Measure.SESSIONS), null));
    }

    /** How many sessions of debug builds a query leaves out. A snapshot's state says nothing of its session. */
    public long debugSessionsLeftOut(Query query) {
        if (!query.leavesOutDebugBuilds()) {
            return 0;
        }
        Query debug = query.groupedBy()
                .every(null)
                .without(Dimension.STATE)
                .without(Dimension.PLAY_TIER)
                .where(Dimension.ENVIRONMENT, Session.DEBUG_ENVIRONMENTS);
        return rates(debug).stream()
                .mapToLong(group -> group.figures().sessions())
                .sum();
    }

    public List<Group<OomRate>> ratesWithInstalls(Query query) {
        // Distinct installs don't add up across rows, so no rollup can hold them.
        SessionSql sql = rollups.sessionRows(query);
        Map<GroupKey, Long> installs = new HashMap<>();
        sql.statement("""
                select group_at, group_values, count(*) as installs from (
                    select distinct %s, s.install_id from sessions s
                    where %s and s.oom_kind is not null  and s.install_id is not null) affected
                group by 1, 2""".formatted(sql.group("s.started_at"), sql.where("s.started_at")))
                .query((RowCallbackHandler) row -> installs.put(sql.key(row), row.getLong("installs")));
        return rollups.read(
                query,
                MEASURES,
                (key, summary) -> OomRate.of(summary.of(Measure.SESSIONS), installs.getOrDefault(key, 0L)));
    }
}
