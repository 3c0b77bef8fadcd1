package dev.headroom.store;

import dev.headroom.database.BulkInsert;
import dev.headroom.database.Writes;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.Oom;
import java.util.List;

/** Stores snapshots, GC events, OOMs and exits, in the caller's transaction. */
public final class EventWriter {
    private static final BulkInsert.Statement<BatchRow> BATCHES = batches();

    private static final BulkInsert.Statement<Numbered<Oom>> OOMS = Numbered.<Oom>insertInto("ooms")
            .integer("app_number", row -> row.arrival().app().number())
            .time("received_at", row -> row.arrival().receivedAt())
            .time("at", row -> row.event().at())
            .text("kind", row -> row.event().kind())
            .bigint("requested_bytes", row -> row.event().requestedBytes())
            .bigint("growth_limit_bytes", row -> row.event().growthLimitBytes())
            .bool("fatal", row -> row.event().fatal())
            .text("screen", row -> row.event().screen())
            .text("message", row -> row.event().message())
            .text("stack_trace", row -> row.event().stackTrace())
            .build();

    private static final BulkInsert.Statement<Numbered<Exit>> EXITS = Numbered.<Exit>insertInto("exits")
            .time("at", row -> row.event().at())
            .integer("reason", row -> row.event().reason())
            .integer("status", row -> row.event().status())
            .integer("importance", row -> row.event().importance())
            .text("description", row -> row.event().description())
            .build();

    private EventWriter() {}

    public static void write(Writes writes, List<Arrival> arrivals) {
        BATCHES.addTo(writes, BatchRow.of(arrivals));
        OOMS.addTo(writes, Numbered.all(arrivals, Events::ooms));
        EXITS.addTo(writes, Numbered.all(arrivals, Events::exits));
    }

    private static BulkInsert.Statement<BatchRow> batches() {
        var insert = new BulkInsert<BatchRow>("batches")
                .uuid("session_key", BatchRow::sessionKey)
                .time("received_at", BatchRow::receivedAt)
                .time("first_at", row -> row.packed().firstAt)
                .integer("snapshot_count", row -> row.packed().snapshotCount)
                .integer("gc_count", row -> row.packed().gcCount)
                .text("names", row -> row.packed().names);
        for (PackedEvents.Field field : PackedEvents.Field.values()) {
            insert.bytes(field.column(), row -> row.packed().columns.get(field));
        }
        return insert.build();
    }
}
