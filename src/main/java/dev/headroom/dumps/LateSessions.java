package dev.headroom.dumps;

import dev.headroom.database.Rows;
import dev.headroom.ooms.FatalOoms;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Tells dumps what their sessions have reported since they were analysed: the first batch, or the death. Only a session
 * knows its install, and it may expire a year before the dump does. A session is kept for days, so looking every few
 * minutes misses none.
 */
@Component
public class LateSessions {
    private static final Logger log = LoggerFactory.getLogger(LateSessions.class);
    private static final int DUMPS_AT_ONCE = 1000;

    /** A death is reported when the app next starts. */
    private static final Duration DEATH_MAY_FOLLOW = Duration.ofDays(30);

    /** A phone mostly sends a dump and its session's last batch together, in either order. */
    private static final Duration FRESH = Duration.ofMinutes(10);

    private record Waiting(UUID dump, UUID session, boolean untied, boolean memoryKill) {
        boolean learnsFrom(StoredSession stored) {
            return untied
                    || stored.outcome().oomKind() != null
                    || stored.outcome().memoryKill() != memoryKill;
        }
    }

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final DumpRepository rows;
    private final DumpResults results;
    private final Sessions sessions;
    private final FatalOoms ooms;
    private final Clock clock;

    LateSessions(
            JdbcClient jdbc,
            TransactionTemplate transaction,
            DumpRepository rows,
            DumpResults results,
            Sessions sessions,
            FatalOoms ooms,
            Clock clock) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.rows = rows;
        this.results = results;
        this.sessions = sessions;
        this.ooms = ooms;
        this.clock = clock;
    }

    /** After a start, this runs before the first session expires. */
    @Scheduled(initialDelay = 1, fixedDelay = 5, timeUnit = TimeUnit.MINUTES)
    public void tie() {
        tieSince(Instant.EPOCH);
    }

    @Scheduled(initialDelay = 2, fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    void tieFresh() {
        try {
            tieSince(clock.instant().minus(FRESH));
        } catch (RuntimeException e) {
            log.warn("Dumps can't follow their sessions just now: {}", e.toString());
        }
    }

    private void tieSince(Instant since) {
        List<Waiting> some = waitingAfter(new UUID(0, 0), since);
        while (!some.isEmpty()) {
            Map<UUID, StoredSession> stored = new HashMap<>();
            sessions.findAll(some.stream().map(Waiting::session).toList())
                    .forEach(session -> stored.put(session.key(), session));
            for (Waiting waiting : some) {
                StoredSession session = stored.get(waiting.session());
                if (session != null && waiting.learnsFrom(session)) {
                    transaction.executeWithoutResult(status -> tie(waiting.dump(), session));
                }
            }
            some = waitingAfter(some.get(some.size() - 1).dump(), since);
        }
    }

    private void tie(UUID dump, StoredSession session) {
        rows.findByIdAndSessionKey(dump, session.key()).ifPresent(row -> {
            row.tieTo(session, ooms.screenOfDeath(session));
            // The session may have told which build it is.
            results.followMapping(dump, row.ofBuild());
        });
    }

    /** An upload's row is left alone until all has arrived, since each chunk updates it. */
    private List<Waiting> waitingAfter(UUID dump, Instant since) {
        return jdbc.sql("""
                        select id, session_key, awaits_session, memory_kill from heap_dumps
                        where received_at > ? and session_key is not null and status <> 'UPLOADING'
                          and (awaits_session or (oom_kind is null and received_at > ?)) and id > ?
                        order by id limit ?""")
                .params(Rows.timestamp(since), Rows.timestamp(clock.instant().minus(DEATH_MAY_FOLLOW)))
                .params(dump, DUMPS_AT_ONCE)
                .query((row, i) -> new Waiting(
                        row.getObject(1, UUID.class),
                        row.getObject(2, UUID.class),
                        row.getBoolean(3),
                        row.getBoolean(4)))
                .list();
    }
}
