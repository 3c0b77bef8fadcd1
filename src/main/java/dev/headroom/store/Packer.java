package dev.headroom.store;

import dev.headroom.store.PackedEvents.Field;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.GcActivity;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns events into {@link PackedEvents}. */
final class Packer {
    private static final Field[] FIELDS = Field.values();

    private final Events events;
    private final Map<String, Long> names = new LinkedHashMap<>();
    /** By field, then event. A field that no event has stays null. */
    private final long[] @Nullable [] values = new long[FIELDS.length][];

    private int count;
    private int index;

    Packer(Events events) {
        this.events = events;
    }

    PackedEvents pack() {
        long firstAt = Long.MAX_VALUE;
        for (HeapSnapshot snapshot : events.heapSnapshots()) {
            firstAt = Math.min(firstAt, snapshot.at());
        }
        for (GcEvent gc : events.gcEvents()) {
            firstAt = Math.min(firstAt, gc.at());
        }
        count = events.heapSnapshots().size();
        for (index = 0; index < count; index++) {
            add(events.heapSnapshots().get(index), firstAt);
        }
        count = events.gcEvents().size();
        for (index = 0; index < count; index++) {
            add(events.gcEvents().get(index), firstAt);
        }
        Map<Field, byte[]> columns = new EnumMap<>(Field.class);
        for (Field field : FIELDS) {
            long[] column = values[field.slot()];
            if (column != null) {
                columns.put(field, PackedColumn.pack(column));
            }
        }
        return new PackedEvents(
                firstAt,
                events.heapSnapshots().size(),
                events.gcEvents().size(),
                String.join("\t", names.keySet()),
                columns);
    }

    private void add(HeapSnapshot snapshot, long firstAt) {
        set(Field.SNAPSHOT_AT, snapshot.at() - firstAt);
        set(Field.USED_BYTES, snapshot.usedBytes());
        setIfKnown(Field.COMMITTED_BYTES, snapshot.committedBytes());
        if (snapshot.state() != null) {
            set(Field.STATE, PackedEvents.STATES.indexOf(snapshot.state()));
        }
        if (snapshot.screen() != null) {
            set(Field.SCREEN, positionOf(snapshot.screen()));
        }
        setIfKnown(Field.LARGE_OBJECT_BYTES, snapshot.largeObjectBytes());
        setIfKnown(Field.NATIVE_BYTES, snapshot.nativeBytes());
        setIfKnown(Field.ANON_BYTES, snapshot.anonBytes());
        setIfKnown(Field.VIRTUAL_BYTES, snapshot.virtualBytes());
        setIfKnown(Field.THREADS, snapshot.threads());
        setIfKnown(Field.FILE_DESCRIPTORS, snapshot.fileDescriptors());
        GcActivity activity = snapshot.gcActivity();
        if (activity != null) {
            set(Field.ELAPSED_MILLIS, activity.elapsedMillis());
            setIfKnown(Field.COLLECTIONS, activity.count());
            setIfKnown(Field.GC_MILLIS, activity.timeMillis());
            setIfKnown(Field.BLOCKING_COLLECTIONS, activity.blockingCount());
            setIfKnown(Field.BLOCKING_GC_MILLIS, activity.blockingTimeMillis());
            setIfKnown(Field.ALLOCATED_BYTES, activity.allocatedBytes());
        }
    }

    private void add(GcEvent gc, long firstAt) {
        set(Field.GC_AT, gc.at() - firstAt);
        if (gc.source() == GcEvent.Source.LOG) {
            set(Field.LOGGED, 1);
        }
        set(Field.CAUSE, positionOf(gc.cause()));
        set(Field.PAUSE_MICROS, gc.pauseMicros());
        setIfKnown(Field.TOTAL_MICROS, gc.totalMicros());
        setIfKnown(Field.FREED_BYTES, gc.freedBytes());
        setIfKnown(Field.USED_AFTER_BYTES, gc.usedAfterBytes());
        setIfKnown(Field.HEAP_SIZE_BYTES, gc.heapSizeBytes());
        setIfKnown(Field.FREED_LARGE_OBJECT_BYTES, gc.freedLargeObjectBytes());
        setIfKnown(Field.EXTERNAL_BYTES, gc.externalBytes());
        setIfKnown(Field.EXTERNAL_LIMIT_BYTES, gc.externalLimitBytes());
    }

    private long positionOf(String name) {
        return names.computeIfAbsent(name, added -> (long) names.size());
    }

    private void setIfKnown(Field field, @Nullable Long value) {
        // Old ART sometimes prints a negative size, which says nothing.
        if (value != null && value >= 0) {
            set(field, value);
        }
    }

    private void set(Field field, long value) {
        long[] column = values[field.slot()];
        if (column == null) {
            column = new long[count];
            Arrays.fill(column, PackedColumn.MISSING);
            values[field.slot()] = column;
        }
        column[index] = value;
    }
}
