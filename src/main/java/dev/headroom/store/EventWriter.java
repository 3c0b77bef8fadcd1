package dev.headroom.store;

import dev.headroom.database.BulkInsert;
import dev.headroom.database.Writes;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.texts.TextBudget;
import java.util.List;

/** Stores snapshots, GC events and exits, in the caller's transaction. */
public final class EventWriter {
    static final BulkInsert.Statement<BatchRow> BATCHES = batches();

    private static final BulkInsert.Statement<Numbered<Exit>> EXITS = Numbered.<Exit>insertInto("exits")
            .time("at", row -> row.event().at())
            .integer("reason", row -> row.event().reason())
            .integer("status", row -> row.event().status())
            .integer("importance", row -> row.event().importance())
            .text("description", row -> row.event().description())
            .build();

    private EventWriter() {}

    public static void write(Writes writes, List<Arrival> arrivals, TextBudget budget) {
        BATCHES.addTo(writes, BatchRow.of(arrivals));
        EXITS.addTo(
                writes,
                Numbered.all(arrivals, Events::exits).stream()
                        .map(row -> fitted(row, budget))
                        .toList());
    }

    private static Numbered<Exit> fitted(Numbered<Exit> row, TextBudget budget) {
        String description = budget.fitted(row.arrival().app(), row.event().description());
        return new Numbered<>(row.arrival(), row.position(), row.event().withDescription(description));
    }

    private static BulkInsert.Statement<BatchRow> batches() {
        var insert = new BulkInsert<BatchRow>("batches")
                .uuid("session_key", BatchRow::sessionKey)
                .time("received_at", BatchRow::receivedAt)
                .time("first_at", row -> row.packed().firstAt)
                .integer("snapshot_count", row -> row.packed().snapshotCount)
                .integer("gc_count", row -> row.packed().gcCount)
                .integer("format", row -> StoredSession.CURRENT_FORMAT)
                .text("names", row -> row.packed().names);
        for (PackedEvents.Field field : PackedEvents.Field.values()) {
            insert.bytes(field.column, row -> row.packed().columns.get(field));
        }
        return insert.build();
    }
}
