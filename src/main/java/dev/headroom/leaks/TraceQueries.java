package dev.headroom.leaks;

import dev.headroom.database.Rows;
import dev.headroom.leaks.LeakReach.Reach;
import dev.headroom.leaks.LeakReach.Spread;
import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The statements on rows, for a query that recaps can't answer. */
final class TraceQueries implements ReportedTraces {
    /** The session's columns that the leak tables have copies of. */
    private static final Set<Dimension> COPIED =
            Set.of(Dimension.DEVICE_CLASS, Dimension.APP_VERSION, Dimension.ORIGIN);

    /** Citus's workers can sum this much, since a session's rows are together. */
    private static final String BY_SESSION = """
            from (
                select signature, device_class, install_id, count(distinct (batch_id, analysis)) as analyses,
                       sum(retained_bytes) as bytes, count(retained_bytes) as sized
                %s group by session_key, signature, device_class, install_id) by_session""";

    static final String MEAN_BYTES = "round(sum(bytes) / sum(sized))";

    private static final String FIGURES =
            "count(*) as sessions, count(distinct install_id) as installs, sum(analyses) as analyses, " + MEAN_BYTES
                    + "::bigint as mean_bytes";

    private final SessionSql sql;
    private final Query query;
    private final @Nullable Collection<String> among;

    /** @param among the signatures of the only groups to look at, or null for all */
    TraceQueries(JdbcClient jdbc, Query query, @Nullable Collection<String> among) {
        sql = new SessionSql(jdbc, query);
        this.query = query;
        this.among = among;
    }

    long analyses() {
        return sql.statement("select count(*) " + from("leak_analyses"))
                .query(Long.class)
                .single();
    }

    @Override
    public long ungrouped() {
        return sql.statement("select count(*) " + from("leaks") + " and signature is null")
                .query(Long.class)
                .single();
    }

    @Override
    public Set<String> signatures() {
        return Set.copyOf(statement("select distinct signature " + traces(among), among)
                .query((row, i) -> row.getString("signature"))
                .list());
    }

    @Override
    public Map<String, Reach> worst(List<String> settled, int limit) {
        Map<String, Reach> worst = new LinkedHashMap<>();
        statement("""
                select signature, %s %s group by signature
                order by signature = any(:settled), sum(analyses) * coalesce(%s, :assumed) desc, sessions desc, signature
                limit :limit""".formatted(FIGURES, BY_SESSION.formatted(traces(among)), MEAN_BYTES), among)
                .param("settled", settled.toArray(String[]::new))
                .param("assumed", LeakHarm.ASSUMED_BYTES)
                .param("limit", limit)
                .query((RowCallbackHandler) row -> worst.put(row.getString("signature"), reach(row)));
        return worst;
    }

    @Override
    public Map<String, Map<String, Reach>> byDeviceClass(Collection<String> signatures) {
        Map<String, Map<String, Reach>> classes = new HashMap<>();
        String text = "select signature, device_class, %s %s group by 1, 2"
                .formatted(FIGURES, BY_SESSION.formatted(traces(signatures)));
        statement(text, signatures).query((RowCallbackHandler) row -> classes.computeIfAbsent(
                        row.getString("signature"), added -> new TreeMap<>(Comparator.comparing(GroupKey::sortText)))
                .put(row.getString("device_class"), reach(row)));
        return classes;
    }

    @Override
    public Map<String, List<String>> leakCanarySignatures(Collection<String> signatures) {
        Map<String, List<String>> found = new HashMap<>();
        statement("""
                select signature, (array_agg(leakcanary_signature order by leakcanary_signature))[1 : %d] as printed
                from (select distinct signature, leakcanary_signature %s) pairs group by 1""".formatted(MOST_LEAKCANARY_SIGNATURES, traces(signatures)), signatures)
                .query((RowCallbackHandler) row -> found.put(row.getString("signature"), List.of((String[])
                        row.getArray("printed").getArray())));
        return found;
    }

    List<Spread> spread() {
        String text = "select signature, app_version, device_class, count(distinct session_key) %s group by 1, 2, 3"
                .formatted(traces(among));
        return statement(text, among)
                .query((row, i) -> new Spread(row.getString(1), row.getString(2), row.getString(3), row.getLong(4)))
                .list();
    }

    private static Reach reach(ResultSet row) throws SQLException {
        return new Reach(
                row.getLong("sessions"),
                row.getLong("installs"),
                row.getLong("analyses"),
                Rows.optionalLong(row, "mean_bytes"));
    }

    private JdbcClient.StatementSpec statement(String text, @Nullable Collection<String> signatures) {
        return sql.statement(text).param("among", signatures == null ? null : signatures.toArray(String[]::new));
    }

    private String traces(@Nullable Collection<String> signatures) {
        return from("leaks") + (signatures == null ? " and signature is not null" : " and signature = any(:among)");
    }

    /** The rows of a table that the query covers. It reads sessions only if a filter needs them. */
    private String from(String table) {
        String rows = COPIED.containsAll(query.filters().keySet())
                ? "select * from %s s where %s".formatted(table, sql.where("s.at"))
                : "select r.* from %s r join sessions s on s.key = r.session_key where r.app_number = :app and %s"
                        .formatted(table, sql.where("r.at"));
        return "from (" + rows + ") l where l.origin <> 'logcat'";
    }
}
