package dev.headroom.query;

import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * How the deaths of one group and day are spread over installs. The rollups count deaths too, but know no install.
 *
 * @param firsts the deaths that were their install's first that day
 * @param repeats the others
 * @param installDays the sum, over the firsts, of the days in the window on which their install died
 * @param anonymous the deaths without an install id, which are all firsts
 */
public record RepeatedDeaths(long firsts, long repeats, long installDays, long anonymous) {
    public static final RepeatedDeaths NONE = new RepeatedDeaths(0, 0, 0, 0);

    /**
     * The sessions that died of an OOM, for a query by day. An install starts afresh in each value of {@code within}.
     */
    public static Map<GroupKey, RepeatedDeaths> ofOoms(SessionSql sql, Dimension within) {
        return read(sql, within, "s.oom_kind is not null");
    }

    /** The same for those that had no OOM, and were killed for memory. */
    public static Map<GroupKey, RepeatedDeaths> ofKills(SessionSql sql, Dimension within) {
        return read(sql, within, "s.memory_kill and s.oom_kind is null");
    }

    private static Map<GroupKey, RepeatedDeaths> read(SessionSql sql, Dimension within, String died) {
        // An install may die in several groups on one day, and its first death belongs to the earliest. Erased sessions
        // keep only their hour, so no finer time may decide that.
        String dead = SessionSql.ofLiveAndErased(table -> """
                select %s, %s collate "C" as install, %s collate "C" as side, %s as hour, s.install_id is null as anonymous
                from %s s where %s and %s""".formatted(
                        sql.group("s.started_at"),
                        SessionSql.INSTALL,
                        within.sql(),
                        SessionSql.startOf(ChronoUnit.HOURS, "s.started_at"),
                        table,
                        sql.where("s.started_at"),
                        died));
        Map<GroupKey, RepeatedDeaths> deaths = new HashMap<>();
        sql.statement("""
                        with ordered as (
                            select *, row_number() over (
                                partition by install, side, group_at order by hour, group_values) = 1 as first
                            from (%s) dead),
                        with_days as (
                            select *, count(*) filter (where first) over (partition by install, side) as days from ordered)
                        select group_at, group_values, count(*) filter (where first) as firsts,
                               count(*) filter (where not first) as repeats, sum(days::int) filter (where first) as install_days,
                               count(*) filter (where anonymous) as anonymous
                        from with_days group by 1, 2""".formatted(dead)).query((RowCallbackHandler) row -> deaths.put(
                sql.key(row),
                new RepeatedDeaths(
                        row.getLong("firsts"),
                        row.getLong("repeats"),
                        row.getLong("install_days"),
                        row.getLong("anonymous"))));
        return deaths;
    }
}
