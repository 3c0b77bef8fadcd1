package dev.headroom.store;

import dev.headroom.database.BulkInsert;
import dev.headroom.telemetry.Events;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** An event and its place in its batch, which together with the batch are its row's key. */
public record Numbered<E>(Arrival arrival, int position, E event) {
    public static <E> List<Numbered<E>> all(List<Arrival> arrivals, Function<Events, List<E>> kind) {
        List<Numbered<E>> rows = new ArrayList<>();
        for (Arrival arrival : arrivals) {
            List<E> events = kind.apply(arrival.events());
            for (int i = 0; i < events.size(); i++) {
                rows.add(new Numbered<>(arrival, i, events.get(i)));
            }
        }
        return rows;
    }

    /** An insert that has the key's columns so far. */
    public static <E> BulkInsert<Numbered<E>> insertInto(String table) {
        return new BulkInsert<Numbered<E>>(table)
                .uuid("session_key", row -> row.arrival().sessionKey())
                .bigint("batch_id", row -> row.arrival().batchId())
                .integer("position", Numbered::position);
    }
}
