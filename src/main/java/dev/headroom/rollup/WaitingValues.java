package dev.headroom.rollup;

import dev.headroom.database.BulkInsert;
import dev.headroom.database.Rows;
import dev.headroom.rollup.AdmittedValues.Entry;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/**
 * What was counted as {@code other} for each value that a cap turned away, kept so that it can move if the value gets
 * in.
 */
@Component
class WaitingValues {
    /** A value's changes, and the traffic that they show. */
    static final class Waiting {
        final Changes changes = new Changes();
        long traffic;
    }

    private static final BulkInsert.Statement<Map.Entry<Entry, Waiting>> INSERT = new BulkInsert<
                    Map.Entry<Entry, Waiting>>("waiting_values")
            .integer("app_number", row -> row.getKey().day().app())
            .time("day", row -> row.getKey().day().start())
            .text("dimension", row -> row.getKey().cap())
            .text("value", row -> row.getKey().value())
            .bigint("traffic", row -> row.getValue().traffic)
            .bytes("encoded", row -> row.getValue().changes.encode())
            .build();

    private static final String TRAFFIC = """
            select (select sum(traffic) from waiting_values w
                    where (w.app_number, w.day, w.dimension, w.value) = (k.app, from_millis(k.day), k.dimension, k.value))
            from unnest(?::int[], ?::bigint[], ?::text[], ?::text[]) with ordinality k (app, day, dimension, value, n)
            order by k.n""";

    private final JdbcTemplate jdbc;

    WaitingValues(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Adds to what some values have waiting, and returns the traffic of each so far. */
    Map<Entry, Long> add(Map<Entry, Waiting> more) {
        if (more.isEmpty()) {
            return Map.of();
        }
        INSERT.run(jdbc, more.entrySet());
        List<Entry> entries = List.copyOf(more.keySet());
        Map<Entry, Long> traffic = new HashMap<>();
        jdbc.query(
                TRAFFIC,
                (RowCallbackHandler) row -> traffic.put(entries.get(traffic.size()), row.getLong(1)),
                entries.stream().mapToInt(entry -> entry.day().app()).toArray(),
                entries.stream().mapToLong(entry -> entry.day().start()).toArray(),
                entries.stream().map(entry -> entry.cap().toString()).toArray(String[]::new),
                entries.stream().map(Entry::value).toArray(String[]::new));
        return traffic;
    }

    /** Removes and returns all that a value has waiting. */
    Changes take(Entry entry) {
        var changes = new Changes();
        jdbc.query(
                "delete from waiting_values where (app_number, day, dimension, value) = (?, from_millis(?), ?, ?) returning encoded",
                (RowCallbackHandler) row -> changes.addFrom(row.getBytes(1)),
                entry.day().app(),
                entry.day().start(),
                entry.cap().toString(),
                entry.value());
        return changes;
    }

    /** A day's values can gain no traffic once it is past raw retention. */
    int expire(Instant before) {
        return jdbc.update("delete from waiting_values where day < ?", Rows.timestamp(before));
    }
}
