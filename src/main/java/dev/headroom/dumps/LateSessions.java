package dev.headroom.dumps;

import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Ties dumps to sessions that were not stored yet when they were analysed. Only a session knows its install, and it may
 * expire a year before the dump does. A session is kept for days, so looking every few minutes misses none.
 */
@Component
public class LateSessions {
    private static final int DUMPS_AT_ONCE = 1000;

    private record Waiting(UUID dump, UUID session) {}

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final DumpRepository rows;
    private final DumpResults results;
    private final Sessions sessions;

    LateSessions(
            JdbcClient jdbc,
            TransactionTemplate transaction,
            DumpRepository rows,
            DumpResults results,
            Sessions sessions) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.rows = rows;
        this.results = results;
        this.sessions = sessions;
    }

    /** After a start, this runs before the first session expires. */
    @Scheduled(initialDelay = 1, fixedDelay = 5, timeUnit = TimeUnit.MINUTES)
    public void tie() {
        List<Waiting> some = waitingAfter(new UUID(0, 0));
        while (!some.isEmpty()) {
            Map<UUID, StoredSession> stored = new HashMap<>();
            sessions.findAll(some.stream().map(Waiting::session).toList())
                    .forEach(session -> stored.put(session.key(), session));
            for (Waiting waiting : some) {
                StoredSession session = stored.get(waiting.session());
                if (session != null) {
                    transaction.executeWithoutResult(status -> tie(waiting.dump(), session));
                }
            }
            some = waitingAfter(some.get(some.size() - 1).dump());
        }
    }

    private void tie(UUID dump, StoredSession session) {
        rows.findByIdAndAwaitsSessionTrue(dump).ifPresent(row -> {
            row.tieTo(session);
            // The session may have told which build it is.
            results.followMapping(dump, row.ofBuild());
        });
    }

    private List<Waiting> waitingAfter(UUID dump) {
        return jdbc.sql("select id, session_key from heap_dumps where awaits_session and id > ? order by id limit ?")
                .params(dump, DUMPS_AT_ONCE)
                .query((row, i) -> new Waiting(row.getObject(1, UUID.class), row.getObject(2, UUID.class)))
                .list();
    }
}
