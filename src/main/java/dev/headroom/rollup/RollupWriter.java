package dev.headroom.rollup;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.BulkInsert;
import dev.headroom.database.Writes;
import dev.headroom.query.Dimension;
import dev.headroom.rollup.Capping.CappedCell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Adds changes to the rollup rows that they belong to: hourly and daily, in each {@link Layout}. */
final class RollupWriter {

    private static final int ROWS_AT_ONCE = 500;

    private record Key(int app, Layout layout, int hours, long at, String cohort) {}

    private record Row(Key key, Summary summary) {}

    private static final Comparator<Key> INDEX_ORDER = Comparator.comparingInt(Key::app)
            .thenComparingInt(key -> key.layout().number)
            .thenComparingInt(Key::hours)
            .thenComparingLong(Key::at)
            .thenComparing(Key::cohort);

    // "offset 0" keeps it one index look-up a key, whatever the planner believes of a young partition.
    private static final String READ = """
            select %s, k.n
            from unnest(?::int[], ?::int[], ?::int[], ?::bigint[], ?::text[]) with ordinality k (app, layout, hours, at, key, n),
                 lateral (select * from rollups r
                          where (r.app_number, r.layout, r.hours, r.at, r.cohort) = (k.app, k.layout, k.hours, from_millis(k.at), k.key)
                          offset 0) r""".formatted(StoredCohorts.columns(Measure.ALL));

    private static final BulkInsert.Statement<Row> WRITE = upsert();

    /** For {@link Sealer}. */
    private static final String NOTE_OPENED = """
            insert into open_periods (app_number, hours, at, open_rows)
            select app, hours, from_millis(at), count(*) from unnest(?::int[], ?::int[], ?::bigint[]) k (app, hours, at)
            group by 1, 2, 3
            on conflict (app_number, hours, at) do update set open_rows = open_periods.open_rows + excluded.open_rows""";

    private final JdbcTemplate jdbc;
    /** The cells that go into each row. Rows are built a few at a time, which bounds memory. */
    private final Map<Key, List<CappedCell>> parts = new HashMap<>();

    /** The caller holds the rollups' lock. */
    RollupWriter(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    void add(CappedCell cell) {
        for (Layout layout : Layout.values()) {
            if (!layout.isNarrow()) {
                add(cell, layout, "");
            }
        }
        // A narrow layout has no rows for "unknown": that is whatever its rows leave of the total.
        cell.values().forEach((dimension, value) -> {
            Layout narrow = Layout.narrowFor(dimension);
            if (narrow != null) {
                add(cell, narrow, Layout.prefix(dimension) + value + "\t");
            }
        });
    }

    void write() {
        List<Key> keys = parts.keySet().stream().sorted(INDEX_ORDER).toList();
        for (int from = 0; from < keys.size(); from += ROWS_AT_ONCE) {
            write(keys.subList(from, Math.min(keys.size(), from + ROWS_AT_ONCE)));
        }
    }

    private void add(CappedCell cell, Layout layout, String prefix) {
        if (cell.summary().tallies.keySet().stream().noneMatch(layout::holds)
                || (layout == Layout.PLAY && !cell.values().containsKey(Dimension.PLAY_TIER))) {
            return;
        }
        String cohort = prefix + layout.cohort(cell.values());
        for (int hours : new int[] {1, 24}) {
            var key = new Key(cell.app(), layout, hours, cell.at() - cell.at() % (hours * Changes.HOUR), cohort);
            parts.computeIfAbsent(key, added -> new ArrayList<>(2)).add(cell);
        }
    }

    private void write(List<Key> keys) {
        List<Row> rows = keys.stream().map(key -> new Row(key, new Summary())).toList();
        Set<Key> opened = new HashSet<>(keys);
        RowCallbackHandler addStored = stored -> {
            Row row = rows.get(stored.getInt("n") - 1);
            opened.remove(row.key());
            StoredCohorts.forEach(
                    stored,
                    Measure.ALL.size(),
                    (cohort, tallies) -> row.summary().add(Measure.ALL, tallies, 1));
        };
        jdbc.query(
                READ,
                addStored,
                keys.stream().mapToInt(Key::app).toArray(),
                keys.stream().mapToInt(key -> key.layout().number).toArray(),
                keys.stream().mapToInt(Key::hours).toArray(),
                keys.stream().mapToLong(Key::at).toArray(),
                keys.stream().map(Key::cohort).toArray(String[]::new));
        for (Row row : rows) {
            for (CappedCell part : requireNonNull(parts.get(row.key()))) {
                part.summary().tallies.forEach((measure, tally) -> {
                    if (row.key().layout().holds(measure)) {
                        row.summary().of(measure).add(tally, part.sign());
                    }
                });
            }
        }
        var writes = new Writes();
        WRITE.addTo(writes, rows);
        writes.add(
                NOTE_OPENED,
                opened.stream().mapToInt(Key::app).toArray(),
                opened.stream().mapToInt(Key::hours).toArray(),
                opened.stream().mapToLong(Key::at).toArray());
        writes.send(jdbc);
    }

    private static BulkInsert.Statement<Row> upsert() {
        var insert = new BulkInsert<Row>("rollups")
                .integer("app_number", row -> row.key().app())
                .integer("layout", row -> row.key().layout().number)
                .integer("hours", row -> row.key().hours())
                .time("at", row -> row.key().at())
                .text("cohort", row -> row.key().cohort());
        for (Measure measure : Measure.ALL) {
            insert.bytes(measure.column(), row -> row.summary().encode(measure));
        }
        return insert.upsert(
                "app_number, layout, hours, at, cohort",
                Measure.ALL.stream().map(Measure::column).toArray(String[]::new));
    }
}
