package dev.headroom.query;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;

/** The installs behind the sessions that started in a query's window. Sessions without an install id are left out. */
public final class Installs {
    private static final String ALL = """
            select group_at, group_values, count(install) as installs
            from (select distinct %s, s.install_id collate "C" as install from sessions s where %s) seen
            group by 1, 2""";

    private static final String DEAD = """
            with by_day as (
                select %s, s.install_id collate "C" as install, date_trunc('day', s.started_at, 'UTC') as day,
                       count(*) as deaths, count(s.oom_kind) as ooms
                from sessions s where %s and (s.oom_kind is not null or s.memory_kill)
                group by 1, 2, 3, 4),
            by_install as (
                select group_at, group_values, install, sum(deaths) as deaths, sum(ooms) as ooms,
                       count(*) filter (where ooms > 0) as oom_days
                from by_day group by 1, 2, 3)
            select group_at, group_values, count(install) as installs, count(install) filter (where ooms > 0) as with_oom,
                   sum(ooms - oom_days) filter (where install is not null) as repeat_ooms,
                   sum(oom_days - 1) filter (where install is not null and ooms > 0) as later_day_ooms,
                   sum(deaths - ooms) as kills, max(deaths) filter (where install is not null) as worst_deaths,
                   (array_agg(install order by deaths desc, install) filter (where install is not null))[1] as worst
            from by_install group by 1, 2""";

    private Installs() {}

    /**
     * The installs that had a fatal OOM or a kill for memory.
     *
     * @param repeatOoms the sessions that died of an OOM on a day on which their install already had
     * @param laterDayOoms those that were its first of a day, but not its first in the group
     * @param kills the killed sessions whose rows were found, with or without an install id
     * @param worstId the install that died most often, {@code worstDeaths} times
     */
    public record Dead(
            long installs,
            long withOom,
            long repeatOoms,
            long laterDayOoms,
            long kills,
            long worstDeaths,
            @Nullable String worstId) {
        public static final Dead NONE = new Dead(0, 0, 0, 0, 0, 0, null);
    }

    /** It reads the row of every session in the window. */
    public static Map<GroupKey, Long> byGroup(SessionSql sql) {
        Map<GroupKey, Long> installs = new HashMap<>();
        sql.statement(ALL.formatted(sql.group("s.started_at"), sql.where("s.started_at")))
                .query((RowCallbackHandler) row -> installs.put(sql.key(row), row.getLong("installs")));
        return installs;
    }

    /** A group without a death is left out. */
    public static Map<GroupKey, Dead> deadByGroup(SessionSql sql) {
        Map<GroupKey, Dead> dead = new HashMap<>();
        sql.statement(DEAD.formatted(sql.group("s.started_at"), sql.where("s.started_at")))
                .query((RowCallbackHandler) row -> dead.put(
                        sql.key(row),
                        new Dead(
                                row.getLong("installs"),
                                row.getLong("with_oom"),
                                row.getLong("repeat_ooms"),
                                row.getLong("later_day_ooms"),
                                row.getLong("kills"),
                                row.getLong("worst_deaths"),
                                row.getString("worst"))));
        return dead;
    }
}
