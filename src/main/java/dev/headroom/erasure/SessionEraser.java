package dev.headroom.erasure;

import dev.headroom.store.Expiry;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Deletes sessions with all their rows, in the caller's transaction. */
@Component
class SessionEraser {
    /** Bounds a transaction, and how long a batch for one of its sessions waits. */
    static final int AT_ONCE = 100;

    private final JdbcClient jdbc;
    private final Sessions sessions;
    private final Expiry expiry;

    SessionEraser(JdbcClient jdbc, Sessions sessions, Expiry expiry) {
        this.jdbc = jdbc;
        this.sessions = sessions;
        this.expiry = expiry;
    }

    /** Under the sessions' locks, a batch is stored wholly before this or wholly after. Returns those that existed. */
    Set<UUID> erase(Collection<UUID> keys) {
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
