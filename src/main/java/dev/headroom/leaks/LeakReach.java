package dev.headroom.leaks;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSearch;
import dev.headroom.query.SessionSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** How far groups reach, within a query's window and filters. Traces from logcat files count apart. */
@Component
public class LeakReach {
    /** The session's columns that the leak tables have copies of. */
    private static final Set<Dimension> COPIED =
            Set.of(Dimension.DEVICE_CLASS, Dimension.APP_VERSION, Dimension.ORIGIN);

    /** Citus's workers can sum this much, since a session's rows are together. */
    private static final String BY_SESSION = """
            from (
                select signature, device_class, install_id, count(distinct (batch_id, analysis)) as analyses,
                       sum(retained_bytes) as bytes, count(retained_bytes) as sized
                %s group by session_key, signature, device_class, install_id) by_session""";

    private static final String MEAN_BYTES = "round(sum(bytes) / sum(sized))";

    private static final String FIGURES =
            "count(*) as sessions, count(distinct install_id) as installs, sum(analyses) as analyses, " + MEAN_BYTES
                    + "::bigint as mean_bytes";

    /**
     * A group's figures, over all device classes or in one.
     *
     * @param analyses those that found it
     * @param retainedBytes the mean over the traces that give a size
     */
    public record Reach(
            long sessions,
            long installs,
            long analyses,
            @Nullable Long retainedBytes) {
        public static final Reach NONE = new Reach(0, 0, 0, null);
    }

    /** A group in uploaded logs. They keep their own dates, however old, so no window applies. */
    public record InLogs(long sessions, @Nullable Long retainedBytes) {}

    /** The sessions of one version and device class that reported a group. */
    public record Spread(String signature, String appVersion, String deviceClass, long sessions) {}

    private final JdbcClient jdbc;

    LeakReach(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Keeps a search to the sessions that a group's {@link Reach} counts, unless the query asks for those of logs. */
    public static SessionSearch.Condition reportedBySession(String signature, Query query) {
        return new SessionSearch.Condition(
                "s.key in (select session_key from leaks where app_number = :app and signature = :leak and at >= :from and at < :to)"
                        + (query.names(Dimension.ORIGIN) ? "" : " and s.origin <> 'logcat'"),
                Map.of("leak", signature));
    }

    /** The analyses received, clean ones included. */
    public long analyses(Query query) {
        var sql = new SessionSql(jdbc, query);
        return sql.statement("select count(*) " + from("leak_analyses", sql, query))
                .query(Long.class)
                .single();
    }

    /** The traces that wait for their group, were set aside, or came when their app's budget was spent. */
    public long ungroupedTraces(Query query) {
        var sql = new SessionSql(jdbc, query);
        return sql.statement("select count(*) " + from("leaks", sql, query) + " and signature is null")
                .query(Long.class)
                .single();
    }

    /** Empty if no log has the group. */
    public Optional<InLogs> inLogs(App app, String signature) {
        return jdbc.sql("""
                select count(*) as sessions, %s::bigint as mean_bytes from (
                    select sum(retained_bytes) as bytes, count(retained_bytes) as sized from leaks
                    where app_number = ? and signature = ? and origin = 'logcat' group by session_key) by_session""".formatted(MEAN_BYTES))
                .params(app.number(), signature)
                .query((row, i) -> new InLogs(row.getLong("sessions"), Rows.optionalLong(row, "mean_bytes")))
                .optional()
                .filter(logs -> logs.sessions() > 0);
    }

    /** The signatures that were reported. */
    public Set<String> reported(Query query, @Nullable Collection<String> among) {
        var sql = new SessionSql(jdbc, query);
        return new HashSet<>(statement(sql, "select distinct signature " + traces(sql, query, among), among)
                .query((row, i) -> row.getString("signature"))
                .list());
    }

    /**
     * By signature, in order of {@linkplain LeakHarm harm}, with the {@code settled} ones last.
     *
     * @param among null for all groups
     */
    public Map<String, Reach> worst(Query query, @Nullable Collection<String> among, List<String> settled, int limit) {
        var sql = new SessionSql(jdbc, query);
        Map<String, Reach> worst = new LinkedHashMap<>();
        statement(sql, """
                select signature, %s %s group by signature
                order by signature = any(:settled), sum(analyses) * coalesce(%s, :assumed) desc, sessions desc, signature
                limit :limit""".formatted(FIGURES, BY_SESSION.formatted(traces(sql, query, among)), MEAN_BYTES), among)
                .param("settled", settled.toArray(String[]::new))
                .param("assumed", LeakHarm.ASSUMED_BYTES)
                .param("limit", limit)
                .query((RowCallbackHandler) row -> worst.put(row.getString("signature"), reach(row)));
        return worst;
    }

    /** By signature, then by device class from the smallest up. */
    public Map<String, Map<String, Reach>> byDeviceClass(Query query, Collection<String> signatures) {
        var sql = new SessionSql(jdbc, query);
        Map<String, Map<String, Reach>> classes = new HashMap<>();
        String text = "select signature, device_class, %s %s group by 1, 2"
                .formatted(FIGURES, BY_SESSION.formatted(traces(sql, query, signatures)));
        statement(sql, text, signatures).query((RowCallbackHandler) row -> classes.computeIfAbsent(
                        row.getString("signature"), added -> new TreeMap<>(Comparator.comparing(GroupKey::sortText)))
                .put(row.getString("device_class"), reach(row)));
        return classes;
    }

    /** Up to a hundred for each group, by its signature. */
    public Map<String, List<String>> leakCanarySignatures(Query query, Collection<String> signatures) {
        var sql = new SessionSql(jdbc, query);
        Map<String, List<String>> found = new HashMap<>();
        statement(sql, """
                select signature, (array_agg(leakcanary_signature order by leakcanary_signature))[1 : 100] as printed
                from (select distinct signature, leakcanary_signature %s) pairs group by 1""".formatted(traces(sql, query, signatures)), signatures)
                .query((RowCallbackHandler) row -> found.put(row.getString("signature"), List.of((String[])
                        row.getArray("printed").getArray())));
        return found;
    }

    public List<Spread> spread(Query query, Collection<String> signatures) {
        var sql = new SessionSql(jdbc, query);
        String text = "select signature, app_version, device_class, count(distinct session_key) %s group by 1, 2, 3"
                .formatted(traces(sql, query, signatures));
        return statement(sql, text, signatures)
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

    private static JdbcClient.StatementSpec statement(SessionSql sql, String text, @Nullable Collection<String> among) {
        return sql.statement(text).param("among", among == null ? null : among.toArray(String[]::new));
    }

    private static String traces(SessionSql sql, Query query, @Nullable Collection<String> among) {
        return from("leaks", sql, query)
                + (among == null ? " and signature is not null" : " and signature = any(:among)");
    }

    /** The rows of a table that the query covers. It reads sessions only if a filter needs them. */
    private static String from(String table, SessionSql sql, Query query) {
        String rows = COPIED.containsAll(query.filters().keySet())
                ? "select * from %s s where %s".formatted(table, sql.where("s.at"))
                : "select r.* from %s r join sessions s on s.key = r.session_key where r.app_number = :app and %s"
                        .formatted(table, sql.where("r.at"));
        return "from (" + rows + ") l where l.origin <> 'logcat'";
    }
}
