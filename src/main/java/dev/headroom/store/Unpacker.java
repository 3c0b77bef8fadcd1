package dev.headroom.store;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Rows;
import dev.headroom.store.PackedEvents.Field;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a row of the batches table back into events. */
final class Unpacker {
    private static final int FIELDS = Field.values().length;

    private final long firstAt;
    private final String[] names;

    /** By the field's slot. */
    private final long[] @Nullable [] values = new long[FIELDS][];

    private Unpacker(long firstAt, String names) {
        this.firstAt = firstAt;
        this.names = names.split("\t", -1);
    }

    /** What {@link #unpack} reads. */
    static String columns(List<Field> fields) {
        return fields.stream()
                .map(field -> field.column)
                .collect(Collectors.joining(", ", "first_at, names, snapshot_count, gc_count, format, ", ""));
    }

    /** The events lack all other fields. */
    static Events unpack(ResultSet row, List<Field> fields) throws SQLException {
        var batch = new Unpacker(Rows.millis(row, "first_at"), row.getString("names"));
        int snapshots = row.getInt("snapshot_count");
        int collections = row.getInt("gc_count");
        int format = row.getInt("format");
        for (Field field : fields) {
            byte[] packed = row.getBytes(field.column);
            if (packed != null) {
                batch.values[field.slot()] =
                        PackedColumn.unpack(packed, field.isOfSnapshots() ? snapshots : collections, format);
            }
        }
        Events events = Events.collector();
        for (int i = 0; i < snapshots; i++) {
            events.heapSnapshots().add(batch.snapshot(i));
        }
        for (int i = 0; i < collections; i++) {
            events.gcEvents().add(batch.gcEvent(i));
        }
        return events;
    }

    private HeapSnapshot snapshot(int i) {
        Long state = get(Field.STATE, i);
        Long screen = get(Field.SCREEN, i);
        Long elapsed = get(Field.ELAPSED_MILLIS, i);
        GcActivity activity = elapsed == null
                ? null
                : new GcActivity(
                        elapsed,
                        get(Field.COLLECTIONS, i),
                        get(Field.GC_MILLIS, i),
                        get(Field.BLOCKING_COLLECTIONS, i),
                        get(Field.BLOCKING_GC_MILLIS, i),
                        get(Field.ALLOCATED_BYTES, i));
        return new HeapSnapshot(
                firstAt + need(Field.SNAPSHOT_AT, i),
                need(Field.USED_BYTES, i),
                get(Field.COMMITTED_BYTES, i),
                state == null ? null : PackedEvents.STATES.get(state.intValue()),
                screen == null ? null : names[screen.intValue()],
                get(Field.LARGE_OBJECT_BYTES, i),
                get(Field.NATIVE_BYTES, i),
                get(Field.ANON_BYTES, i),
                get(Field.VIRTUAL_BYTES, i),
                get(Field.THREADS, i),
                get(Field.FILE_DESCRIPTORS, i),
                activity);
    }

    private GcEvent gcEvent(int i) {
        return new GcEvent(
                firstAt + need(Field.GC_AT, i),
                get(Field.LOGGED, i) == null ? GcEvent.Source.EVENT : GcEvent.Source.LOG,
                names[(int) need(Field.CAUSE, i)],
                need(Field.PAUSE_MICROS, i),
                get(Field.TOTAL_MICROS, i),
                get(Field.FREED_BYTES, i),
                get(Field.USED_AFTER_BYTES, i),
                get(Field.HEAP_SIZE_BYTES, i),
                get(Field.FREED_LARGE_OBJECT_BYTES, i),
                get(Field.EXTERNAL_BYTES, i),
                get(Field.EXTERNAL_LIMIT_BYTES, i));
    }

    private @Nullable Long get(Field field, int i) {
        long[] column = values[field.slot()];
        return column == null || column[i] == PackedColumn.MISSING ? null : column[i];
    }

    private long need(Field field, int i) {
        return requireNonNull(values[field.slot()])[i];
    }
}
