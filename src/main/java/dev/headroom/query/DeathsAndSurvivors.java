package dev.headroom.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sessions that started in a query's window, told apart by whether they died of memory. Deaths are rare and
 * indexed, so they are cheap to read. Survivors are many, and are read as a sample.
 */
public final class DeathsAndSurvivors {
    /** So many sessions of one group. {@code install} is that of the dead, and null for survivors. */
    public record Counted(
            GroupKey group, long sessions, @Nullable String install) {}

    public record DeathCount(long deaths, long installs) {}

    private static final String START = "s.started_at";

    private DeathsAndSurvivors() {}

    public static long countDeaths(SessionSql sql) {
        return count(sql, SessionSql.DIED);
    }

    /** It reads every row. */
    public static long countAll(SessionSql sql) {
        return count(sql, "true");
    }

    private static long count(SessionSql sql, String condition) {
        return sql.statement("select count(*) from sessions s where %s and %s".formatted(sql.where(START), condition))
                .query(Long.class)
                .single();
    }

    public static DeathCount countDeathsAndInstalls(SessionSql sql) {
        return sql.statement("""
                        select coalesce(sum(deaths), 0), count(*) from (
                            select %s, count(*) as deaths from sessions s where %s and %s group by 1) installs""".formatted(SessionSql.INSTALL, sql.where(START), SessionSql.DIED))
                .query((row, i) -> new DeathCount(row.getLong(1), row.getLong(2)))
                .single();
    }

    /** The keys of the attributes that the dead had, commonest first. */
    public static List<String> attributeKeysOfDeaths(SessionSql sql, double share, int most) {
        return sql.statement("""
                        select name from sessions s, jsonb_object_keys(s.attributes) name
                        where %s and %s and %s
                        group by 1 order by count(*) desc, 1 limit %s""".formatted(sql.where(START), SessionSql.DIED, KeySample.of(share), most))
                .query((row, i) -> row.getString(1))
                .list();
    }

    /** The deaths among a share of the sessions, by group and install. */
    public static List<Counted> deaths(SessionSql sql, double share) {
        return sql.statement("""
                        select %s, %s as install, count(*) as sessions from sessions s
                        where %s and %s and %s
                        group by 1, 2, 3""".formatted(
                        sql.group(START), SessionSql.INSTALL, sql.where(START), SessionSql.DIED, KeySample.of(share)))
                .query((row, i) -> new Counted(sql.key(row), row.getLong("sessions"), row.getString("install")))
                .list();
    }

    /** The survivors among a share of the sessions. Few are alike in every dimension, so each comes alone. */
    public static List<Counted> survivors(SessionSql sql, double share) {
        return sql.statement("select %s from sessions s where %s and not %s and %s"
                        .formatted(sql.group(START), sql.where(START), SessionSql.DIED, KeySample.of(share)))
                .query((row, i) -> new Counted(sql.key(row), 1, null))
                .list();
    }
}
