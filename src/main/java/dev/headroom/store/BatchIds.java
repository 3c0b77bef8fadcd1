package dev.headroom.store;

import dev.headroom.database.BulkInsert;
import dev.headroom.database.Writes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Tells new batches from retries, within one transaction that holds their sessions' locks. A session's first ids are in
 * its own row, which costs a tenth of an index entry each. Later ones get a table, so that the row stays small.
 */
public final class BatchIds {
    private record Id(UUID session, long batch) {}

    private static final BulkInsert.Statement<Id> INSERT = new BulkInsert<Id>("later_batch_ids")
            .uuid("session_key", Id::session)
            .bigint("batch_id", Id::batch)
            .build();

    private final Set<Id> later = new HashSet<>();
    private final List<Id> added = new ArrayList<>();

    public BatchIds(JdbcTemplate jdbc, List<Arrival> arrivals, Map<UUID, StoredSession> sessions) {
        List<Arrival> unsure = arrivals.stream()
                .filter(arrival -> {
                    StoredSession session = sessions.get(arrival.sessionKey());
                    return session != null && session.rowIsFull();
                })
                .toList();
        if (!unsure.isEmpty()) {
            later.addAll(jdbc.query(
                    "select session_key, batch_id from later_batch_ids where session_key = any(?) and batch_id = any(?)",
                    (row, i) -> new Id(row.getObject(1, UUID.class), row.getLong(2)),
                    unsure.stream().map(Arrival::sessionKey).toArray(UUID[]::new),
                    unsure.stream().mapToLong(Arrival::batchId).toArray()));
        }
    }

    /** Whether the batch is new. If so, the caller must add it to the session. */
    public boolean claim(StoredSession session, long batchId) {
        if (session.rowHolds(batchId)) {
            return false;
        }
        var id = new Id(session.key(), batchId);
        return !session.rowIsFull() || (later.add(id) && added.add(id));
    }

    public void save(Writes writes) {
        INSERT.addTo(writes, added);
    }
}
