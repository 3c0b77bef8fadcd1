package dev.headroom.reports;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Rows;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.rollup.Dimension;
import dev.headroom.rollup.GroupKey;
import dev.headroom.rollup.Query;
import dev.headroom.rollup.SessionSql;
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
    private static final int MAX_LEAKCANARY_SIGNATURES = 100;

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
        String from = from("leaks", sql, query);
        Map<String, LeakReach> reaches = new LinkedHashMap<>();
        sql.statement("""
                select signature, count(distinct session_key) as sessions, count(distinct l.install_id) as installs,
                       count(distinct (session_key, batch_id, analysis)) as analyses, round(avg(retained_bytes))::bigint as bytes,
                       (array_agg(distinct leakcanary_signature))[1 : %d] as leakcanary
                %s and signature %s
                group by 1 order by signature = any(:settled), sessions desc, bytes desc nulls last, signature limit :limit""".formatted(MAX_LEAKCANARY_SIGNATURES, from, only == null ? "is not null" : "= :only"))
                .param("only", only)
                .param("settled", settled.toArray(String[]::new))
                .param("limit", limit)
                .query((RowCallbackHandler) row -> {
                    var reach = new LeakReach();
                    reach.sessions = row.getLong("sessions");
                    reach.installs = row.getLong("installs");
                    reach.analyses = row.getLong("analyses");
                    reach.retainedBytes = Rows.optionalLong(row, "bytes");
                    reach.leakCanarySignatures =
                            List.of((String[]) row.getArray("leakcanary").getArray());
                    reaches.put(row.getString("signature"), reach);
                });
        sql.statement("""
                select signature, l.device_class, count(distinct session_key), count(distinct l.install_id)
                %s and signature = any(:signatures) group by 1, 2""".formatted(from))
                .param("signatures", reaches.keySet().toArray(String[]::new))
                .query((RowCallbackHandler) row -> {
                    LeakReach reach = requireNonNull(reaches.get(row.getString(1)));
                    reach.sessionsByClass.put(row.getString(2), row.getLong(3));
                    reach.installsByClass.put(row.getString(2), row.getLong(4));
                });
        return reaches;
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

    /** The rows of a table, called {@code l}, that the query covers. It reads sessions only if a filter needs them. */
    private static String from(String table, SessionSql sql, Query query) {
        String rows = COPIED.containsAll(query.filters().keySet())
                ? "select * from %s s where %s".formatted(table, sql.where("s.at"))
                : "select r.* from %s r join sessions s on s.key = r.session_key where r.app_number = :app and %s"
                        .formatted(table, sql.where("r.at"));
        return "from (" + rows + ") l where l.origin <> 'logcat'";
    }
}
