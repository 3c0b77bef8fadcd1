package dev.headroom.reports;

import dev.headroom.database.Rows;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;

/** How far one group reaches, within a query's window and filters. */
final class LeakReach {
    /**
     * A row for each device class of the worst groups. A sort brings together the traces of each session and analysis,
     * and the first of each is counted: much quicker than a {@code count(distinct)} apiece. Citus's workers can do that
     * much. An install's sessions are on many of them, so installs take a second sort.
     */
    private static final String WORST = """
            with traces as (
                select signature, device_class, leakcanary_signature, install_id, retained_bytes,
                       row_number() over w = 1 as new_session, row_number() over w = rank() over w as new_analysis
                %s
                window w as (partition by session_key, signature order by batch_id, analysis)),
            installs as (
                select signature, install_id, device_class, leakcanary_signature,
                       count(*) filter (where new_session) as sessions, count(*) filter (where new_analysis) as analyses,
                       sum(retained_bytes) as bytes, count(retained_bytes) as sized
                from traces group by 1, 2, 3, 4),
            sorted as (
                select *, row_number() over w = 1 as new_install, row_number() over w = rank() over w as new_class
                from installs window w as (partition by install_id, signature order by device_class)),
            parts as (
                select signature, device_class, leakcanary_signature,
                       count(install_id) filter (where new_install) as installs,
                       count(install_id) filter (where new_class) as class_installs,
                       sum(sessions) as sessions, sum(analyses) as analyses, sum(bytes) as bytes, sum(sized) as sized
                from sorted group by 1, 2, 3),
            worst as (
                select signature, signature = any(:settled) as settled, sum(sessions) as sessions, sum(installs) as installs,
                       sum(analyses) as analyses, round(sum(bytes) / sum(sized))::bigint as bytes,
                       (array_agg(distinct leakcanary_signature))[1 : 100] as leakcanary
                from parts group by 1
                order by settled, sessions desc, bytes desc nulls last, signature limit :limit)
            select * from worst join (
                select signature, device_class, sum(sessions) as class_sessions, sum(class_installs) as class_installs
                from parts group by 1, 2) classes using (signature)
            order by settled, sessions desc, bytes desc nulls last, signature""";

    /** The session's columns that the leak tables have copies of. */
    private static final Set<Dimension> COPIED =
            Set.of(Dimension.DEVICE_CLASS, Dimension.APP_VERSION, Dimension.ORIGIN);

    private final Map<String, Long> sessionsByClass = new TreeMap<>(Comparator.comparing(GroupKey::sortText));
    private final Map<String, Long> installsByClass = new TreeMap<>(Comparator.comparing(GroupKey::sortText));
    private List<String> leakCanarySignatures = List.of();
    private long sessions;
    private long installs;
    private long analyses;
    private @Nullable Long retainedBytes;

    /** The analyses received, clean ones included. */
    static long analyses(JdbcClient jdbc, Query query) {
        var sql = new SessionSql(jdbc, query);
        return sql.statement("select count(*) " + from("leak_analyses", sql, query))
                .query(Long.class)
                .single();
    }

    /** The worst groups, in order, with the {@code settled} ones last; or the group {@code only}. */
    static Map<String, LeakReach> worst(
            JdbcClient jdbc, Query query, List<String> settled, @Nullable String only, int limit) {
        var sql = new SessionSql(jdbc, query);
        String traces = from("leaks", sql, query) + " and signature " + (only == null ? "is not null" : "= :only");
        Map<String, LeakReach> reaches = new LinkedHashMap<>();
        sql.statement(WORST.formatted(traces))
                .param("only", only)
                .param("settled", settled.toArray(String[]::new))
                .param("limit", limit)
                .query((RowCallbackHandler)
                        row -> reaches.computeIfAbsent(row.getString("signature"), added -> new LeakReach())
                                .addClass(row));
        return reaches;
    }

    static List<Leaks.Spread> spread(JdbcClient jdbc, Query query, Collection<String> signatures) {
        var sql = new SessionSql(jdbc, query);
        return sql.statement("""
                select signature, l.app_version, l.device_class, count(distinct session_key)
                %s and signature = any(:signatures) group by 1, 2, 3""".formatted(from("leaks", sql, query)))
                .param("signatures", signatures.toArray(String[]::new))
                .query((row, i) ->
                        new Leaks.Spread(row.getString(1), row.getString(2), row.getString(3), row.getLong(4)))
                .list();
    }

    Leak of(LeakGroup group, long allAnalyses) {
        return new Leak(
                group.signature(),
                leakCanarySignatures,
                group.leakingClass(),
                group.library(),
                group.pattern(),
                group.reference(),
                group.advice(),
                group.status(),
                group.statusAt(),
                group.regressedIn(),
                group.firstVersion(),
                group.lastVersion(),
                group.firstSeenAt(),
                group.lastSeenAt(),
                sessions,
                installs,
                allAnalyses == 0 ? null : (double) analyses / allAnalyses,
                retainedBytes,
                sessionsByClass,
                installsByClass);
    }

    private void addClass(ResultSet row) throws SQLException {
        sessionsByClass.put(row.getString("device_class"), row.getLong("class_sessions"));
        installsByClass.put(row.getString("device_class"), row.getLong("class_installs"));
        sessions = row.getLong("sessions");
        installs = row.getLong("installs");
        analyses = row.getLong("analyses");
        retainedBytes = Rows.optionalLong(row, "bytes");
        leakCanarySignatures = List.of((String[]) row.getArray("leakcanary").getArray());
    }

    /** The rows of a table, called {@code l}, that the query covers. It reads sessions only if a filter needs them. */
    private static String from(String table, SessionSql sql, Query query) {
        String rows = COPIED.containsAll(query.filters().keySet())
                ? "select * from %s s where %s".formatted(table, sql.where("s.at"))
                : "select r.* from %s r join sessions s on s.key = r.session_key where r.app_number = :app and %s"
                        .formatted(table, sql.where("r.at"));
        return "from (" + rows + ") l where l.origin <> 'logcat'";
    }
}
