package dev.headroom.store;

import dev.headroom.apps.App;
import dev.headroom.database.Rows;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Deletes sessions with all their rows, in the caller's transaction. */
@Component
public class SessionEraser {
    /** Bounds a transaction, and how long a batch for one of its sessions waits. */
    public static final int AT_ONCE = 100;

    private final JdbcClient jdbc;
    private final Sessions sessions;
    private final Expiry expiry;

    SessionEraser(JdbcClient jdbc, Sessions sessions, Expiry expiry) {
        this.jdbc = jdbc;
        this.sessions = sessions;
        this.expiry = expiry;
    }

    /** The keys of some of an install's sessions. */
    public List<UUID> someOfInstall(App app, String installId) {
        return jdbc.sql("select key from sessions where app_number = ? and install_id = ? limit ?")
                .params(app.number(), installId, AT_ONCE)
                .query((row, i) -> row.getObject(1, UUID.class))
                .list();
    }

    /**
     * Deletes an app's oldest sessions from a start time on, and returns the last one's. Going on from there spares the
     * next call a walk over the index entries of those that are gone. Empty if there was none.
     */
    public Optional<Instant> eraseOldest(int app, Instant startedFrom) {
        Map<UUID, Instant> starts = new HashMap<>();
        jdbc.sql(
                        "select key, started_at from sessions where app_number = ? and started_at >= ? order by started_at limit ?")
                .params(app, Rows.timestamp(startedFrom), AT_ONCE)
                .query((RowCallbackHandler)
                        row -> starts.put(row.getObject("key", UUID.class), Rows.instant(row, "started_at")));
        erase(starts.keySet());
        return starts.values().stream().max(Comparator.naturalOrder());
    }

    /** Under the sessions' locks, a batch is stored wholly before this or wholly after. Returns those that existed. */
    public Set<UUID> erase(Collection<UUID> keys) {
        Map<UUID, StoredSession> locked = sessions.lock(keys);
        if (!locked.isEmpty()) {
            jdbc.sql("delete from batches where session_key = any(:keys)")
                    .param("keys", locked.keySet().toArray(UUID[]::new))
                    .update();
            expiry.delete(locked.values());
        }
        return locked.keySet();
    }
}
