package dev.headroom.rollup;

import dev.headroom.apps.App;
import dev.headroom.database.BulkInsert;
import dev.headroom.database.Rows;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.query.Window;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** The values that got in under each {@link Cap}, per app and UTC day. A value that is in stays in. */
@Component
public class AdmittedValues {
    static final long DAY = TimeUnit.DAYS.toMillis(1);

    /** One app's day. */
    record Day(int app, long start) {
        static Day of(Changes.Cell cell) {
            return new Day(cell.app(), cell.at() - cell.at() % DAY);
        }
    }

    /** A value on a day. {@code other} is stored as a value too, and marks a cap that has turned one away. */
    record Entry(Day day, Cap cap, String value) {}

    private static final BulkInsert.Statement<Entry> INSERT = new BulkInsert<Entry>("dimension_values")
            .integer("app_number", entry -> entry.day().app())
            .time("day", entry -> entry.day().start())
            .text("dimension", Entry::cap)
            .text("value", Entry::value)
            .build();

    private static final String IN_WINDOW = "app_number = ? and day > ?::timestamptz - interval '24 h' and day < ?";

    private final JdbcTemplate jdbc;

    AdmittedValues(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** The caps that turned a value away on a day of the window. */
    public Set<Cap> full(App app, Window window) {
        return Set.copyOf(jdbc.query(
                "select distinct dimension from dimension_values where " + IN_WINDOW + " and value = ?",
                (row, i) -> Cap.named(row.getString(1)),
                app.number(),
                Rows.timestamp(window.from()),
                Rows.timestamp(window.to()),
                Dimension.OTHER));
    }

    /** Past a cap, a value counts as {@code other} on some days and not on others, which recaps can't follow. */
    public boolean capsADimensionOf(Query query) {
        return full(query.app(), query.window()).stream()
                .map(Cap::toString)
                .anyMatch(cap -> query.dimensions().stream()
                        .anyMatch(dimension -> dimension.label().equals(cap)));
    }

    /** The entries of one cap on each day of the window. */
    public Map<LocalDate, Set<String>> byDay(App app, Window window, Cap cap) {
        Map<LocalDate, Set<String>> days = new TreeMap<>();
        jdbc.query(
                "select day, value from dimension_values where " + IN_WINDOW + " and dimension = ?",
                (RowCallbackHandler) row -> days.computeIfAbsent(
                                LocalDate.ofInstant(Rows.instant(row, "day"), ZoneOffset.UTC),
                                added -> new HashSet<>(cap.exempt()))
                        .add(row.getString("value")),
                app.number(),
                Rows.timestamp(window.from()),
                Rows.timestamp(window.to()),
                cap.toString());
        return days;
    }

    /** Makes a query on rows read the values past a cap as {@code other}, so that its groups match the rollups'. */
    void applyCaps(Query query, SessionSql sql) {
        Set<Cap> full = full(query.app(), query.window());
        for (Dimension dimension : query.dimensions()) {
            Cap cap = Cap.of(dimension);
            if (cap != null && full.contains(cap)) {
                String prefix = Cap.entry(dimension, "");
                Map<LocalDate, Set<String>> kept = byDay(query.app(), query.window(), cap);
                kept.replaceAll((day, entries) -> entries.stream()
                        .filter(entry -> entry.startsWith(prefix))
                        .map(entry -> entry.substring(prefix.length()))
                        .collect(Collectors.toSet()));
                sql.cap(dimension, kept);
            }
        }
    }

    Map<Cap, Set<String>> on(Day day) {
        Map<Cap, Set<String>> values = new EnumMap<>(Cap.class);
        jdbc.query(
                "select dimension, value from dimension_values where app_number = ? and day = from_millis(?)",
                (RowCallbackHandler) row -> values.computeIfAbsent(Cap.named(row.getString(1)), none -> new HashSet<>())
                        .add(row.getString(2)),
                day.app(),
                day.start());
        return values;
    }

    void add(Collection<Entry> entries) {
        INSERT.run(jdbc, entries);
    }

    int expire(Instant before) {
        return jdbc.update("delete from dimension_values where day < ?", Rows.timestamp(before));
    }
}
