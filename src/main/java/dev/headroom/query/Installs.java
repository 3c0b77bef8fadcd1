package dev.headroom.query;

import java.time.temporal.ChronoUnit;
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

    // The first two steps have nearly a row for each death. So the last sums up installs that are alike, which are few.
    private static final String DEAD = """
            with by_day as (
                select %s, s.install_id collate "C" as install, %s as day,
                       count(*)::int as deaths, count(s.oom_kind)::int as ooms
                from sessions s where %s and %s
                group by 1, 2, 3, 4),
            by_install as (
                select group_at, group_values, install, sum(deaths)::int as deaths, sum(ooms)::int as ooms,
                       (count(*) filter (where ooms > 0))::int as oom_days
                from by_day group by 1, 2, 3),
            alike as (
                select group_at, group_values, deaths, ooms, oom_days, count(*) as entries, count(install) as installs,
                       min(install) as install
                from by_install group by 1, 2, 3, 4, 5)
            select group_at, group_values, sum(installs) as installs, sum(installs) filter (where ooms > 0) as with_oom,
                   sum(installs * (ooms - oom_days)) as repeat_ooms,
                   sum(installs * (oom_days - 1)) filter (where ooms > 0) as later_day_ooms,
                   sum(entries * (deaths - ooms)) as kills, max(deaths) filter (where installs > 0) as worst_deaths,
                   (array_agg(install order by deaths desc, install) filter (where installs > 0))[1] as worst
            from alike group by 1, 2""";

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
        sql.statement(DEAD.formatted(
                        sql.group("s.started_at"),
                        SessionSql.startOf(ChronoUnit.DAYS, "s.started_at"),
                        sql.where("s.started_at"),
                        SessionSql.DIED))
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
