package dev.headroom.rollup;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.BulkInsert;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Adds changes to the rollup rows that they belong to: hourly and daily, for each size of cohort. */
final class RollupWriter {
    private static final List<Measure> MEASURES = List.of(Measure.values());
    private static final int ROWS_AT_ONCE = 500;

    private record Key(int app, int dimensions, int hours, long at, String cohort) {}

    private record Row(Key key, Summary summary) {}

    private static final Comparator<Key> INDEX_ORDER = Comparator.comparingInt(Key::app)
            .thenComparingInt(Key::dimensions)
            .thenComparingInt(Key::hours)
            .thenComparingLong(Key::at)
            .thenComparing(Key::cohort);

    // "offset 0" keeps it one index look-up a key, whatever the planner believes of a young partition.
    private static final String READ = """
            select k.n, %s
            from unnest(?::int[], ?::int[], ?::int[], ?::bigint[], ?::text[]) with ordinality k (app, dimensions, hours, at, cohort, n),
                 lateral (select * from rollups r
                          where (r.app_number, r.dimensions, r.hours, r.at, r.cohort) = (k.app, k.dimensions, k.hours, from_millis(k.at), k.cohort)
                          offset 0) r""".formatted(Summary.columns(MEASURES));

    private static final BulkInsert.Statement<Row> WRITE = upsert();

    private final JdbcTemplate jdbc;
    /** The summaries that go into each row. Rows are built a few at a time, which bounds memory. */
    private final Map<Key, List<Summary>> parts = new HashMap<>();

    private RollupWriter(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** The caller holds {@link Lock#ROLLUP}. Changes from before {@code oldest} have expired. */
    static void apply(JdbcTemplate jdbc, Changes changes, Instant oldest) {
        var writer = new RollupWriter(jdbc);
        var caps = new Caps(jdbc);
        changes.cells.forEach((cell, summary) -> {
            summary.tallies.values().removeIf(Tally::isEmpty);
            if (!summary.tallies.isEmpty() && cell.at() >= oldest.toEpochMilli()) {
                writer.spread(cell, caps.apply(cell, summary), summary);
            }
        });
        caps.save();
        List<Key> keys = writer.parts.keySet().stream().sorted(INDEX_ORDER).toList();
        for (int from = 0; from < keys.size(); from += ROWS_AT_ONCE) {
            writer.write(keys.subList(from, Math.min(keys.size(), from + ROWS_AT_ONCE)));
        }
    }

    private void spread(Changes.Cell cell, String[] values, Summary summary) {
        for (int size : new int[] {Cohort.COARSE, Cohort.FINE, Cohort.FULL}) {
            if (size <= values.length) {
                String cohort = Cohort.join(Arrays.copyOf(values, size));
                for (int hours : new int[] {1, 24}) {
                    var key = new Key(cell.app(), size, hours, cell.at() - cell.at() % (hours * Changes.HOUR), cohort);
                    parts.computeIfAbsent(key, added -> new ArrayList<>(2)).add(summary);
                }
            }
        }
    }

    private void write(List<Key> keys) {
        List<Row> rows = keys.stream().map(key -> new Row(key, new Summary())).toList();
        jdbc.query(
                READ,
                (RowCallbackHandler)
                        row -> rows.get(row.getInt(1) - 1).summary().addFrom(row, 2, MEASURES),
                keys.stream().mapToInt(Key::app).toArray(),
                keys.stream().mapToInt(Key::dimensions).toArray(),
                keys.stream().mapToInt(Key::hours).toArray(),
                keys.stream().mapToLong(Key::at).toArray(),
                keys.stream().map(Key::cohort).toArray(String[]::new));
        for (Row row : rows) {
            for (Summary part : requireNonNull(parts.get(row.key()))) {
                part.tallies.forEach(
                        (measure, tally) -> row.summary().of(measure).add(tally));
            }
        }
        WRITE.run(jdbc, rows);
    }

    private static BulkInsert.Statement<Row> upsert() {
        var insert = new BulkInsert<Row>("rollups")
                .integer("app_number", row -> row.key().app())
                .integer("dimensions", row -> row.key().dimensions())
                .integer("hours", row -> row.key().hours())
                .time("at", row -> row.key().at())
                .text("cohort", row -> row.key().cohort());
        for (Measure measure : MEASURES) {
            insert.bytes(measure.column(), row -> row.summary().encode(measure));
        }
        return insert.upsert(
                "app_number, dimensions, hours, at, cohort",
                MEASURES.stream().map(Measure::column).toArray(String[]::new));
    }
}
