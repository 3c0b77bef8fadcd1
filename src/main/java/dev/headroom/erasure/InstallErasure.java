package dev.headroom.erasure;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Deletes what one install has sent. Rollups and leak groups name no install, and stay. */
@Component
class InstallErasure {
    /** What was deleted. */
    record Erased(long sessions, long heapDumps) {}

    /**
     * A dump that names one of the sessions.
     *
     * @param leaksSession where its leaks are filed, which may be a session of its own
     */
    private record Dump(@Nullable UUID leaksSession, boolean finished) {}

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final SessionEraser eraser;

    InstallErasure(JdbcClient jdbc, TransactionTemplate transaction, SessionEraser eraser) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.eraser = eraser;
    }

    /** If it is cut short, another call deletes the rest. */
    Erased erase(App app, String installId) {
        long sessions = 0;
        long dumps = 0;
        while (true) {
            List<UUID> keys = jdbc.sql("select key from sessions where app_number = ? and install_id = ? limit ?")
                    .params(app.number(), installId, SessionEraser.AT_ONCE)
                    .query((row, i) -> row.getObject(1, UUID.class))
                    .list();
            Erased some = transaction.execute(status -> eraseSome(keys));
            sessions += some.sessions();
            dumps += some.heapDumps();
            if (keys.size() < SessionEraser.AT_ONCE) {
                return new Erased(sessions, dumps);
            }
        }
    }

    /** Only its session ties a dump to an install, so both go in one transaction. */
    private Erased eraseSome(List<UUID> keys) {
        List<Dump> dumps = jdbc.sql(
                        "delete from heap_dumps where session_key = any(:keys) returning leaks_session_key, finished_at is not null")
                .param("keys", keys.toArray(UUID[]::new))
                .query((row, i) -> new Dump(row.getObject(1, UUID.class), row.getBoolean(2)))
                .list();
        Set<UUID> all = new HashSet<>(keys);
        for (Dump dump : dumps) {
            if (dump.leaksSession() == null) {
                continue;
            }
            if (!dump.finished()) {
                // Its leaks would be stored after this, where nothing could find them again.
                throw Refusal.unavailable(
                        "The leaks of one of this install's heap dumps are being stored. Send the same request again.");
            }
            all.add(dump.leaksSession());
        }
        Set<UUID> erased = eraser.erase(all);
        return new Erased(keys.stream().filter(erased::contains).count(), dumps.size());
    }
}
