package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.SessionCounts;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** Reads a {@link DeathTable}: sessions from the rollups, and deaths from their rows, which know the install. */
@Component
class ComparisonReader {
    /** {@code anonymousOoms} have no install id, so a crash loop among them can't be seen. */
    record Loaded(DeathTable trial, long anonymousOoms) {}

    private record Deaths(long first, long repeats, long installDays, long anonymous) {}

    private final Rollups rollups;

    ComparisonReader(Rollups rollups) {
        this.rollups = rollups;
    }

    /** The query must be filtered to the two versions. */
    Loaded read(Query versions, String candidate) {
        Query query = versions.groupedBy(
                        Dimension.APP_VERSION,
                        Dimension.DEVICE_CLASS,
                        Dimension.PROCESS,
                        Dimension.ORIGIN,
                        Dimension.FOREGROUND)
                .every(ChronoUnit.DAYS);
        Map<GroupKey, Long> sessions = new LinkedHashMap<>();
        rollups.read(
                        query,
                        List.of(Measure.SESSIONS),
                        (key, summary) -> summary.of(Measure.SESSIONS).count(SessionCounts.ALL))
                .forEach(group -> sessions.put(group.key(), group.figures()));
        Map<GroupKey, Deaths> deaths = deaths(query);
        var trial = new DeathTable();
        long anonymous = 0;
        for (Map.Entry<GroupKey, Long> entry : sessions.entrySet()) {
            GroupKey key = entry.getKey();
            Deaths died = deaths.getOrDefault(key, new Deaths(0, 0, 0, 0));
            var stratum = new DeathTable.Stratum(
                    key.value(Dimension.DEVICE_CLASS),
                    key.value(Dimension.PROCESS),
                    key.value(Dimension.ORIGIN),
                    key.value(Dimension.FOREGROUND));
            boolean isCandidate = key.value(Dimension.APP_VERSION).equals(candidate);
            trial.add(
                    stratum,
                    requireNonNull(key.at()).toEpochMilli(),
                    isCandidate,
                    // The rows can be seconds ahead of the rollups.
                    new DeathCounts(
                            Math.max(entry.getValue() - died.repeats(), died.first()), died.first(), died.repeats()));
            trial.addClusters(stratum.deviceClass(), isCandidate, died.first(), died.installDays());
            anonymous += died.anonymous();
        }
        return new Loaded(trial, anonymous);
    }

    private Map<GroupKey, Deaths> deaths(Query query) {
        SessionSql sql = rollups.sessionRows(query);
        Map<GroupKey, Deaths> deaths = new HashMap<>();
        sql.statement("""
                select group_at, group_values, count(*) filter (where first) as first, sum(deaths - first::int) as repeats,
                       sum(days) filter (where first) as install_days, sum(anonymous) as anonymous
                from (
                    select *, count(*) filter (where first) over (partition by install, version) as days
                    from (
                        select *, group_at is distinct from lag(group_at) over (partition by install, version order by started_at, group_values) as first
                        from (
                            select %s, %s collate "C" as install, s.app_version collate "C" as version, min(s.started_at) as started_at,
                                   count(*) as deaths, count(*) filter (where s.install_id is null) as anonymous
                            from sessions s where %s and s.oom_kind is not null
                            group by 1, 2, 3, 4) died) ordered) clustered
                group by 1, 2""".formatted(sql.group("s.started_at"), SessionSql.INSTALL, sql.where("s.started_at")))
                .query((RowCallbackHandler) row -> deaths.put(
                        sql.key(row),
                        new Deaths(
                                row.getLong("first"),
                                row.getLong("repeats"),
                                row.getLong("install_days"),
                                row.getLong("anonymous"))));
        return deaths;
    }
}
