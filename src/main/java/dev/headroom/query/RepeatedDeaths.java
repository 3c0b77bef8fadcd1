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

    /** Of the sessions that died of an OOM, and of those that had none and were killed for memory. */
    public record ByKind(Map<GroupKey, RepeatedDeaths> ooms, Map<GroupKey, RepeatedDeaths> kills) {
        /** The two must have no install in common. */
        public ByKind plus(ByKind other) {
            return new ByKind(sum(ooms, other.ooms), sum(kills, other.kills));
        }

        private static Map<GroupKey, RepeatedDeaths> sum(
                Map<GroupKey, RepeatedDeaths> some, Map<GroupKey, RepeatedDeaths> more) {
            Map<GroupKey, RepeatedDeaths> all = new HashMap<>(some);
            more.forEach((group, deaths) -> all.merge(group, deaths, RepeatedDeaths::plus));
            return all;
        }
    }

    /** For a query by day. An install starts afresh in each value of {@code within}. */
    public static ByKind ofStoredSessions(SessionSql sql, Dimension within) {
        return read(sql, within, "sessions");
    }

    /** The same of the anonymous rows that erased sessions leave, whose installs have ids of their own. */
    public static ByKind ofErasedSessions(SessionSql sql, Dimension within) {
        return read(sql, within, "erased_sessions");
    }

    private RepeatedDeaths plus(RepeatedDeaths other) {
        return new RepeatedDeaths(
                firsts + other.firsts,
                repeats + other.repeats,
                installDays + other.installDays,
                anonymous + other.anonymous);
    }

    private static ByKind read(SessionSql sql, Dimension within, String table) {
        // An install may die in several groups on one day, and its first death belongs to the earliest. Erased sessions
        // keep only their hour, so no finer time may decide that.
        String dead = """
                select %s, %s collate "C" as install, %s collate "C" as side, %s as hour,
                       s.install_id is null as anonymous, s.oom_kind is not null as of_oom
                from %s s where %s and %s""".formatted(
                        sql.group("s.started_at"),
                        SessionSql.INSTALL,
                        within.sql(),
                        SessionSql.startOf(ChronoUnit.HOURS, "s.started_at"),
                        table,
                        sql.where("s.started_at"),
                        SessionSql.DIED);
        var deaths = new ByKind(new HashMap<>(), new HashMap<>());
        sql.statement("""
                        with ordered as (
                            select *, row_number() over (
                                partition by install, side, of_oom, group_at order by hour, group_values collate "C") = 1 as first
                            from (%s) dead),
                        with_days as (
                            select *, count(*) filter (where first) over (partition by install, side, of_oom) as days from ordered)
                        select group_at, group_values, of_oom, count(*) filter (where first) as firsts,
                               count(*) filter (where not first) as repeats, sum(days::int) filter (where first) as install_days,
                               count(*) filter (where anonymous) as anonymous
                        from with_days group by 1, 2, 3""".formatted(dead)).query((RowCallbackHandler)
                row -> (row.getBoolean("of_oom") ? deaths.ooms() : deaths.kills())
                        .put(
                                sql.key(row),
                                new RepeatedDeaths(
                                        row.getLong("firsts"),
                                        row.getLong("repeats"),
                                        row.getLong("install_days"),
                                        row.getLong("anonymous"))));
        return deaths;
    }
}
