package dev.headroom.dumps;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Deletes a session's, an install's or an app's dumps, with their files and results, in the caller's transaction. */
@Component
public class DumpErasure {
    /** Each can take a file of gigabytes along. */
    private static final int AT_ONCE = 10;

    /** How many were deleted, and the sessions under which their leaks are filed, which the caller must delete too. */
    public record ErasedDumps(int count, Set<UUID> leakSessions) {}

    private record Deleted(@Nullable UUID leakSession, boolean finished) {}

    private final JdbcClient jdbc;

    DumpErasure(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Those that name one of these sessions. */
    public ErasedDumps ofSessions(Collection<UUID> keys) {
        return delete(deleting("session_key = any(:keys)").param("keys", keys.toArray(UUID[]::new)));
    }

    /** A few of those that are {@linkplain LateSessions tied} to the install, whether or not their sessions remain. */
    public ErasedDumps someOfInstall(App app, String installId) {
        return delete(deleting("id in (select id from heap_dumps where app_number = ? and install_id = ? limit ?)")
                .params(app.number(), installId, AT_ONCE));
    }

    /**
     * Deletes a few, and returns whether there were any. A locked one is being uploaded or analysed. Waiting for it
     * could deadlock, so it is left to a later call.
     */
    public boolean someOfApp(int appNumber) {
        return jdbc.sql("""
                        delete from heap_dumps
                        where id in (select id from heap_dumps where app_number = ? limit ? for update skip locked)""").params(appNumber, AT_ONCE).update() > 0;
    }

    private JdbcClient.StatementSpec deleting(String condition) {
        return jdbc.sql(
                "delete from heap_dumps where " + condition + " returning leaks_session_key, finished_at is not null");
    }

    private static ErasedDumps delete(JdbcClient.StatementSpec statement) {
        List<Deleted> dumps = statement
                .query((row, i) -> new Deleted(row.getObject(1, UUID.class), row.getBoolean(2)))
                .list();
        Set<UUID> leakSessions = new HashSet<>();
        for (Deleted dump : dumps) {
            if (dump.leakSession() == null) {
                continue;
            }
            if (!dump.finished()) {
                // Its leaks would be stored after this, where nothing could find them again.
                throw Refusal.unavailable(
                        "The leaks of one of its heap dumps are being stored. Send the same request again.");
            }
            leakSessions.add(dump.leakSession());
        }
        return new ErasedDumps(dumps.size(), leakSessions);
    }
}
