package dev.headroom.database;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes many rows in one statement, with one array parameter a column. Its text is the same for any number of rows,
 * so PostgreSQL plans it once.
 */
public final class BulkInsert<T> {
    private record Column<T>(
            String name,
            String type,
            String conversion,
            IntFunction<Object[]> array,
            Function<T, @Nullable Object> value) {
        /**
         * Empty where every value is null, which unnest() pads to the same. A null would have no type, and the driver
         * prepares a statement anew whenever a parameter's type changes.
         */
        Object of(Collection<T> rows) {
            @Nullable Object[] values = array.apply(rows.size());
            boolean any = false;
            int i = 0;
            for (T row : rows) {
                Object cell = value.apply(row);
                values[i++] = cell;
                any |= cell != null;
            }
            return any ? values : array.apply(0);
        }
    }

    private final String table;
    private final List<Column<T>> columns = new ArrayList<>();

    public BulkInsert(String table) {
        this.table = table;
    }

    public BulkInsert<T> text(String name, Function<T, @Nullable Object> value) {
        return add(name, "text", "%s", String[]::new, row -> Objects.toString(value.apply(row), null));
    }

    public BulkInsert<T> bigint(String name, Function<T, @Nullable Long> value) {
        return add(name, "bigint", "%s", Long[]::new, value::apply);
    }

    public BulkInsert<T> integer(String name, Function<T, @Nullable Integer> value) {
        return add(name, "int", "%s", Integer[]::new, value::apply);
    }

    public BulkInsert<T> bool(String name, Function<T, @Nullable Boolean> value) {
        return add(name, "boolean", "%s", Boolean[]::new, value::apply);
    }

    public BulkInsert<T> bytes(String name, Function<T, byte @Nullable []> value) {
        return add(name, "bytea", "%s", byte[][]::new, value::apply);
    }

    /** A {@code timestamptz} column, from epoch milliseconds. */
    public BulkInsert<T> time(String name, Function<T, @Nullable Long> millis) {
        return add(name, "bigint", "from_millis(%s)", Long[]::new, millis::apply);
    }

    /** A {@code jsonb} column, which is null for an empty map. */
    public BulkInsert<T> json(String name, Function<T, Map<String, String>> map) {
        return add(name, "text", "%s::jsonb", String[]::new, row -> {
            Map<String, String> value = map.apply(row);
            return value.isEmpty() ? null : JsonMapper.shared().writeValueAsString(value);
        });
    }

    public BulkInsert<T> uuid(String name, Function<T, @Nullable UUID> value) {
        return add(name, "text", "%s::uuid", String[]::new, row -> Objects.toString(value.apply(row), null));
    }

    private BulkInsert<T> add(
            String name,
            String type,
            String conversion,
            IntFunction<Object[]> array,
            Function<T, @Nullable Object> value) {
        columns.add(new Column<>(name, type, conversion, array, value));
        return this;
    }

    /** The finished statement. */
    public Statement<T> build() {
        return onConflict("");
    }

    /** The finished statement, which on a conflict over {@code key} overwrites the named columns, or does nothing. */
    public Statement<T> upsert(String key, String... updated) {
        String assignments =
                Stream.of(updated).map(name -> name + " = excluded." + name).collect(Collectors.joining(", "));
        return onConflict(
                "on conflict (" + key + ") do " + (updated.length == 0 ? "nothing" : "update set " + assignments));
    }

    private Statement<T> onConflict(String clause) {
        String names = join(Column::name);
        // In a select list, unnest() streams. In a from clause it would first copy each array to a table of its own.
        String sql = "insert into %s (%s) select %s from (select %s) as given (%s) %s"
                .formatted(
                        table,
                        names,
                        join(c -> c.conversion().formatted(c.name())),
                        join(c -> "unnest(?::" + c.type() + "[])"),
                        names,
                        clause);
        return (writes, rows) -> {
            if (!rows.isEmpty()) {
                writes.add(sql, columns.stream().map(column -> column.of(rows)).toArray());
            }
        };
    }

    private String join(Function<Column<T>, String> part) {
        return columns.stream().map(part).collect(Collectors.joining(", "));
    }

    /** Inserts rows, in the caller's transaction. */
    public interface Statement<T> {
        void addTo(Writes writes, Collection<T> rows);

        default void run(JdbcTemplate jdbc, Collection<T> rows) {
            var writes = new Writes();
            addTo(writes, rows);
            writes.send(jdbc);
        }
    }
}
