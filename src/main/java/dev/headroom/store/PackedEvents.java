package dev.headroom.store;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Rows;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.ProcessState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A batch's snapshots and GC events, field by field, as one row of the batches table holds them. */
public final class PackedEvents {
    /** The packed columns, each named as in the table. */
    enum Field {
        SNAPSHOT_AT,
        USED_BYTES,
        COMMITTED_BYTES,
        STATE,
        SCREEN,
        LARGE_OBJECT_BYTES,
        NATIVE_BYTES,
        ANON_BYTES,
        VIRTUAL_BYTES,
        THREADS,
        FILE_DESCRIPTORS,
        ELAPSED_MILLIS,
        COLLECTIONS,
        GC_MILLIS,
        BLOCKING_COLLECTIONS,
        BLOCKING_GC_MILLIS,
        ALLOCATED_BYTES,
        GC_AT,
        LOGGED,
        CAUSE,
        PAUSE_MICROS,
        TOTAL_MICROS,
        FREED_BYTES,
        USED_AFTER_BYTES,
        HEAP_SIZE_BYTES,
        FREED_LARGE_OBJECT_BYTES,
        EXTERNAL_BYTES,
        EXTERNAL_LIMIT_BYTES;

        String column() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A state is stored as its position here, which the view {@code raw_heap_snapshots} also knows. */
    static final List<ProcessState> STATES =
            List.of(ProcessState.BACKGROUND, ProcessState.FOREGROUND, ProcessState.SERVICE, ProcessState.CACHED);

    final long firstAt;
    final int snapshotCount;
    final int gcCount;
    final String names;
    final Map<Field, byte[]> columns;

    PackedEvents(long firstAt, int snapshotCount, int gcCount, String names, Map<Field, byte[]> columns) {
        this.firstAt = firstAt;
        this.snapshotCount = snapshotCount;
        this.gcCount = gcCount;
        this.names = names;
        this.columns = columns;
    }

    static PackedEvents of(Events events) {
        return new Packer(events).pack();
    }

    static PackedEvents fromRow(ResultSet row) throws SQLException {
        Map<Field, byte[]> columns = new EnumMap<>(Field.class);
        for (Field field : Field.values()) {
            columns.put(field, row.getBytes(field.column()));
        }
        return new PackedEvents(
                Rows.millis(row, "first_at"),
                row.getInt("snapshot_count"),
                row.getInt("gc_count"),
                row.getString("names"),
                columns);
    }

    Events unpack() {
        String[] dictionary = names.split("\t", -1);
        Events events = Events.collector();
        for (int i = 0; i < snapshotCount; i++) {
            events.heapSnapshots().add(snapshot(new Cells(snapshotCount, i), dictionary));
        }
        for (int i = 0; i < gcCount; i++) {
            events.gcEvents().add(gcEvent(new Cells(gcCount, i), dictionary));
        }
        return events;
    }

    private HeapSnapshot snapshot(Cells cells, String[] dictionary) {
        Long state = cells.get(Field.STATE);
        Long screen = cells.get(Field.SCREEN);
        Long elapsed = cells.get(Field.ELAPSED_MILLIS);
        GcActivity activity = elapsed == null
                ? null
                : new GcActivity(
                        elapsed,
                        cells.get(Field.COLLECTIONS),
                        cells.get(Field.GC_MILLIS),
                        cells.get(Field.BLOCKING_COLLECTIONS),
                        cells.get(Field.BLOCKING_GC_MILLIS),
                        cells.get(Field.ALLOCATED_BYTES));
        return new HeapSnapshot(
                firstAt + cells.need(Field.SNAPSHOT_AT),
                cells.need(Field.USED_BYTES),
                cells.get(Field.COMMITTED_BYTES),
                state == null ? null : STATES.get(state.intValue()),
                screen == null ? null : dictionary[screen.intValue()],
                cells.get(Field.LARGE_OBJECT_BYTES),
                cells.get(Field.NATIVE_BYTES),
                cells.get(Field.ANON_BYTES),
                cells.get(Field.VIRTUAL_BYTES),
                cells.get(Field.THREADS),
                cells.get(Field.FILE_DESCRIPTORS),
                activity);
    }

    private GcEvent gcEvent(Cells cells, String[] dictionary) {
        return new GcEvent(
                firstAt + cells.need(Field.GC_AT),
                cells.get(Field.LOGGED) == null ? GcEvent.Source.EVENT : GcEvent.Source.LOG,
                dictionary[(int) cells.need(Field.CAUSE)],
                cells.need(Field.PAUSE_MICROS),
                cells.get(Field.TOTAL_MICROS),
                cells.get(Field.FREED_BYTES),
                cells.get(Field.USED_AFTER_BYTES),
                cells.get(Field.HEAP_SIZE_BYTES),
                cells.get(Field.FREED_LARGE_OBJECT_BYTES),
                cells.get(Field.EXTERNAL_BYTES),
                cells.get(Field.EXTERNAL_LIMIT_BYTES));
    }

    /** One event's values. */
    private final class Cells {
        private final int count;
        private final int index;

        Cells(int count, int index) {
            this.count = count;
            this.index = index;
        }

        @Nullable
        Long get(Field field) {
            return PackedColumn.get(columns.get(field), count, index);
        }

        long need(Field field) {
            return requireNonNull(get(field));
        }
    }
}
