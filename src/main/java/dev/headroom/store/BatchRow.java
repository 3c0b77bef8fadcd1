package dev.headroom.store;

import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A row of the batches table. */
record BatchRow(UUID sessionKey, long receivedAt, PackedEvents packed) {
    private record Export(UUID sessionKey, long receivedAt) {}

    /** A row for each batch with snapshots or GC events. OTLP makes a batch of each record, so those share rows. */
    static List<BatchRow> of(List<Arrival> arrivals) {
        List<BatchRow> rows = new ArrayList<>();
        Map<Export, Events> exports = new HashMap<>();
        for (Arrival arrival : arrivals) {
            if (arrival.packed().columns.isEmpty()) {
                continue;
            }
            if (arrival.batch().session().origin() == Origin.OTLP) {
                Events joined = exports.computeIfAbsent(
                        new Export(arrival.sessionKey(), arrival.receivedAt()), added -> Events.collector());
                joined.heapSnapshots().addAll(arrival.events().heapSnapshots());
                joined.gcEvents().addAll(arrival.events().gcEvents());
            } else {
                rows.add(new BatchRow(arrival.sessionKey(), arrival.receivedAt(), arrival.packed()));
            }
        }
        exports.forEach((export, events) ->
                rows.add(new BatchRow(export.sessionKey(), export.receivedAt(), PackedEvents.of(events))));
        return rows;
    }
}
