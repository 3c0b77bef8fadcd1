package dev.headroom.query;

import dev.headroom.database.Rows;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A query as SQL on a row of sessions called {@code s}, for the figures that come from rare raw rows. */
public final class SessionSql {
    /** A session's install. One without an install id stands alone. */
    public static final String INSTALL = "coalesce(s.install_id, s.key::text)";

    /** The session had a fatal OOM, or was killed for memory. The index {@code sessions_deaths} has just these. */
    public static final String DIED = "(s.oom_kind is not null or s.memory_kill)";

    private static final String NO_DEBUG_BUILD = Session.DEBUG_ENVIRONMENTS.stream()
            .sorted()
            .collect(Collectors.joining("', '", " and s.environment not in ('", "')"));

    private final JdbcClient jdbc;
    private final Query query;
    private final Map<String, Object> parameters = new HashMap<>();
    private final Map<Dimension, String> capped = new HashMap<>();
    private String scope = "";

    public SessionSql(JdbcClient jdbc, Query query) {
        this.jdbc = jdbc;
        this.query = query;
        parameters.put("app", query.app().number());
        parameters.put("from", Rows.timestamp(query.window().from()));
        parameters.put("to", Rows.timestamp(query.window().to()));
    }

    /**
     * A select, made once for the table of sessions and once for the anonymous rows that erased ones leave. Together
     * they are the sessions that the rollups count. Each half stands alone, since Citus distributes only the first.
     */
    static String ofLiveAndErased(UnaryOperator<String> selectFrom) {
        return "(" + selectFrom.apply("sessions") + ") union all (" + selectFrom.apply("erased_sessions") + ")";
    }

    /** Leaves out debug builds, unless the query names an environment. */
    private SessionSql withoutDebugBuilds() {
        scope += query.leavesOutDebugBuilds() ? NO_DEBUG_BUILD : "";
        return this;
    }

    /** Leaves out debug builds, whatever the query names. */
    public SessionSql neverDebugBuilds() {
        scope += NO_DEBUG_BUILD;
        return this;
    }

    /** Keeps to the sessions that devices sent themselves, whether or not they came in time to join rates. */
    public SessionSql ofFleet() {
        scope += Stream.of(Origin.values())
                .filter(Origin::inFleet)
                .map(Origin::toString)
                .collect(Collectors.joining("', '", " and s.origin in ('", "')"));
        return withoutDebugBuilds();
    }

    /** Keeps to the sessions that join rates. */
    public SessionSql joiningRates() {
        scope += " and s.counted";
        return withoutDebugBuilds();
    }

    /** Reads a dimension's value as {@code other} where it is not among those kept on the session's first day. */
    public void cap(Dimension dimension, Map<LocalDate, Set<String>> kept) {
        String name = bind(kept.entrySet().stream()
                .flatMap(day -> day.getValue().stream().map(value -> day.getKey() + value))
                .toArray(String[]::new));
        capped.put(
                dimension,
                "case when (s.started_at at time zone 'UTC')::date::text || %s = any(%s) or %s = '%s' then %s else '%s' end"
                        .formatted(
                                dimension.sql(),
                                name,
                                dimension.sql(),
                                Dimension.UNKNOWN,
                                dimension.sql(),
                                Dimension.OTHER));
    }

    /** The app, the filters, and the window on a time column. */
    public String where(String timeColumn) {
        return "%s and %s >= :from and %s < :to".formatted(whereAtAnyTime(), timeColumn, timeColumn);
    }

    /** The app and the filters. */
    public String whereAtAnyTime() {
        var where = new StringBuilder("s.app_number = :app").append(scope);
        query.filters().forEach((dimension, values) -> where.append(" and ").append(isAmong(dimension, values)));
        return where.toString();
    }

    /** Two columns to select and group by, which {@link #key} reads. */
    public String group(String timeColumn) {
        String at = query.interval() == null ? "null::timestamptz" : startOf(query.interval(), timeColumn);
        return at + " as group_at, " + groupValues() + " as group_values";
    }

    /** A group's values, with tabs between. */
    String groupValues() {
        return query.groupBy().isEmpty()
                ? "''::text"
                : query.groupBy().stream().map(this::value).collect(Collectors.joining(" || e'\\t' || "));
    }

    /**
     * The start of a time's hour or day in UTC. {@code date_trunc} would look up the zone and its calendar for each
     * row.
     */
    static String startOf(ChronoUnit unit, String time) {
        return "date_bin('%d hours', %s, timestamptz '1970-01-01 00:00Z')"
                .formatted(unit.getDuration().toHours(), time);
    }

    public GroupKey key(ResultSet row) throws SQLException {
        List<String> values = query.groupBy().isEmpty()
                ? List.of()
                : List.of(row.getString("group_values").split("\t", -1));
        return new GroupKey(query.interval() == null ? null : Rows.instant(row, "group_at"), query.groupBy(), values);
    }

    /**
     * A statement with the parameters of the fragments made so far, and {@code :app}, {@code :from} and {@code :to}.
     */
    public JdbcClient.StatementSpec statement(String sql) {
        return jdbc.sql(sql).params(parameters);
    }

    /**
     * The planner has statistics of a bare column. Of any expression it guesses that one row in 200 matches, and then
     * sorts and loops over what it takes for a few rows.
     */
    String isAmong(Dimension dimension, Set<String> values) {
        boolean bare = dimension.ofSession() && !capped.containsKey(dimension) && !values.contains(Dimension.UNKNOWN);
        return "%s = any(%s)"
                .formatted(
                        bare ? dimension.column() + "::text" : value(dimension), bind(values.toArray(String[]::new)));
    }

    /** The name of a new parameter that has these values. */
    String bind(String[] values) {
        String name = "values" + parameters.size();
        parameters.put(name, values);
        return ":" + name;
    }

    private String value(Dimension dimension) {
        return capped.getOrDefault(dimension, dimension.sql());
    }
}
