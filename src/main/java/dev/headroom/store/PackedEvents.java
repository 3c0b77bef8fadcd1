package dev.headroom.store;

import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.ProcessState;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A batch's snapshots and GC events, field by field, as one row of the batches table holds them. */
public final class PackedEvents {
    /** The packed columns, each named as in the table: first the snapshots', and then the collections'. */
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

        final String column = name().toLowerCase(Locale.ROOT);

        boolean isOfSnapshots() {
            return compareTo(GC_AT) < 0;
        }

        @SuppressWarnings("EnumOrdinal") // An index in memory, never stored.
        int slot() {
            return ordinal();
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
}
