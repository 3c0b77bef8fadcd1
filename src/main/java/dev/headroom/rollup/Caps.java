package dev.headroom.rollup;

import dev.headroom.database.BulkInsert;
import dev.headroom.query.Dimension;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * Limits the distinct values of each dimension, per app and day, for one rollup pass. A value's fate on a day never
 * changes, so a session that takes back a count finds it where it put it.
 */
final class Caps {
    static final long DAY = TimeUnit.DAYS.toMillis(1);

    private static final int SCREENS = 500;
    private static final int GC_CAUSES = 64;
    private static final Dimension[] DIMENSIONS = Dimension.values();

    private record Day(int app, long start) {}

    private record Admitted(Day day, String dimension, String value) {}

    private static final BulkInsert.Statement<Admitted> INSERT = new BulkInsert<Admitted>("dimension_values")
            .integer("app_number", row -> row.day().app())
            .time("day", row -> row.day().start())
            .text("dimension", Admitted::dimension)
            .text("value", Admitted::value)
            .build();

    private final JdbcTemplate jdbc;
    private final Map<Day, Map<String, Set<String>>> known = new HashMap<>();
    private final List<Admitted> added = new ArrayList<>();

    Caps(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Caps the names in a cell's summary, and returns its cohort's capped values. */
    String[] apply(Changes.Cell cell, Summary summary) {
        var day = new Day(cell.app(), cell.at() - cell.at() % DAY);
        summary.tallies.forEach((measure, tally) -> {
            switch (measure) {
                case SCREENS -> tally.rename(name -> admit(day, "screen", SCREENS, name));
                case GC_EVENTS, GC_LOGS -> tally.rename(name -> admit(day, "cause", GC_CAUSES, name));
                default -> {}
            }
        });
        String[] values = Cohort.values(cell.cohort());
        for (int i = 0; i < values.length; i++) {
            if (DIMENSIONS[i].cap > 0) {
                values[i] = admit(day, DIMENSIONS[i].toString(), DIMENSIONS[i].cap, values[i]);
            }
        }
        return values;
    }

    void save() {
        INSERT.run(jdbc, added);
    }

    private String admit(Day day, String dimension, int cap, String value) {
        Set<String> values = known.computeIfAbsent(day, this::load).computeIfAbsent(dimension, none -> new HashSet<>());
        if (values.contains(value) || value.equals(Dimension.OTHER)) {
            return value;
        }
        // A stored "other" marks the day as full.
        String admitted = values.size() < cap ? value : Dimension.OTHER;
        if (values.add(admitted)) {
            added.add(new Admitted(day, dimension, admitted));
        }
        return admitted;
    }

    private Map<String, Set<String>> load(Day day) {
        Map<String, Set<String>> values = new HashMap<>();
        jdbc.query(
                "select dimension, value from dimension_values where app_number = ? and day = from_millis(?)",
                (RowCallbackHandler) row -> values.computeIfAbsent(row.getString(1), none -> new HashSet<>())
                        .add(row.getString(2)),
                day.app(),
                day.start());
        return values;
    }
}
