package dev.headroom.query;

import dev.headroom.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A query as SQL on a row of sessions called {@code s}, for the figures that come from rare raw rows. */
public final class SessionSql {
    /** A session's install. One without an install id stands alone. */
    public static final String INSTALL = "coalesce(s.install_id, s.key::text)";

    private static final String DAY = "(s.started_at at time zone 'UTC')::date::text";

    private final JdbcClient jdbc;
    private final Query query;
    private final Map<String, Object> parameters = new HashMap<>();
    private final Map<Dimension, String> capped = new EnumMap<>(Dimension.class);

    public SessionSql(JdbcClient jdbc, Query query) {
        this.jdbc = jdbc;
        this.query = query;
        parameters.put("app", query.app().number());
        parameters.put("from", Rows.timestamp(query.window().from()));
        parameters.put("to", Rows.timestamp(query.window().to()));
    }

    /** Reads values past a cap as {@code other}, so that groups match those of the rollups. */
    public SessionSql cappedLikeRollups() {
        List<String> full = statement("""
                select distinct dimension from dimension_values
                where app_number = :app and day > :from::timestamptz - interval '24 h' and day < :to and value = 'other'""").query((row, i) -> row.getString(1)).list();
        for (Dimension dimension : query.dimensions()) {
            if (full.contains(dimension.toString())) {
                List<String> kept = statement("""
                        select (day at time zone 'UTC')::date::text || value from dimension_values
                        where app_number = :app and day > :from::timestamptz - interval '24 h' and day < :to and dimension = :dimension""")
                        .param("dimension", dimension.toString())
                        .query((row, i) -> row.getString(1))
                        .list();
                parameters.put(dimension + "Kept", kept.toArray(String[]::new));
                capped.put(
                        dimension,
                        "case when %s || %s = any(:%sKept) then %s else 'other' end"
                                .formatted(DAY, dimension.sql(), dimension, dimension.sql()));
            }
        }
        return this;
    }

    /** The app, the filters, and the window on a time column. */
    public String where(String timeColumn) {
        var where =
                new StringBuilder("s.app_number = :app and %s >= :from and %s < :to".formatted(timeColumn, timeColumn));
        query.filters().forEach((dimension, values) -> {
            where.append(" and %s = any(:%s)".formatted(value(dimension), dimension));
            parameters.put(dimension.toString(), values.toArray(String[]::new));
        });
        return where.toString();
    }

    /** Two columns to select and group by, which {@link #key} reads. */
    public String group(String timeColumn) {
        String at = query.interval() == null
                ? "null::timestamptz"
                : "date_trunc('%s', %s, 'UTC')"
                        .formatted(query.interval() == ChronoUnit.DAYS ? "day" : "hour", timeColumn);
        String values = query.groupBy().isEmpty()
                ? "''::text"
                : query.groupBy().stream().map(this::value).collect(Collectors.joining(" || e'\\t' || "));
        return at + " as group_at, " + values + " as group_values";
    }

    public GroupKey key(ResultSet row) throws SQLException {
        List<String> values = query.groupBy().isEmpty()
                ? List.of()
                : List.of(row.getString("group_values").split("\t", -1));
        return new GroupKey(query.interval() == null ? null : Rows.instant(row, "group_at"), query.groupBy(), values);
    }

    /** A statement with the parameters of the fragments made so far, and {@code :app}, {@code :from} and {@code :to}. */
    public JdbcClient.StatementSpec statement(String sql) {
        return jdbc.sql(sql).params(parameters);
    }

    private String value(Dimension dimension) {
        return capped.getOrDefault(dimension, dimension.sql());
    }
}
