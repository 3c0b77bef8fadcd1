package dev.headroom.rollup;

import dev.headroom.database.Cutoffs;
import dev.headroom.database.Writes;
import dev.headroom.store.EventReader;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Events;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Brings the sessions of storage format 1 into the rollups that format 2 added, in the background. Their rows and
 * events still tell their installs, makers, exits and anonymous peaks.
 *
 * <p>Sessions that are near the end of raw retention are left alone. Of their days only the dead will remain, and a
 * maker with only its dead sessions would have an OOM rate of 100%.
 */
@Component
public class SessionUpgrade {
    private static final Logger log = LoggerFactory.getLogger(SessionUpgrade.class);

    /** Each takes a slot in PostgreSQL's shared lock table. */
    private static final int AT_ONCE = 200;

    /** A turn ends after this long, so that it holds up neither a shutdown nor other scheduled work. */
    private static final Duration TURN = Duration.ofSeconds(5);

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final Sessions sessions;
    private final EventReader events;
    private final RollupQueue queue;
    private final Cutoffs cutoffs;
    private volatile boolean finished;

    SessionUpgrade(
            JdbcTemplate jdbc,
            TransactionTemplate transaction,
            Sessions sessions,
            EventReader events,
            RollupQueue queue,
            Cutoffs cutoffs) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.sessions = sessions;
        this.events = events;
        this.queue = queue;
        this.cutoffs = cutoffs;
    }

    @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    public void run() {
        long end = System.nanoTime() + TURN.toNanos();
        try {
            while (!finished && System.nanoTime() - end < 0) {
                finished = !upgradeSome();
            }
        } catch (DataAccessException | TransactionException e) {
            log.warn("Sessions of storage format 1 can't be upgraded just now: {}", e.toString());
        }
    }

    /** False once none is left. */
    private boolean upgradeSome() {
        Instant oldest = cutoffs.rawStart().plus(1, ChronoUnit.DAYS);
        List<UUID> keys = sessions.newestInOldFormat(oldest, AT_ONCE);
        if (keys.isEmpty()) {
            return false;
        }
        transaction.executeWithoutResult(status -> {
            Map<UUID, StoredSession> before = sessions.lock(keys);
            // Another replica may have been quicker.
            before.values().removeIf(session -> session.format() == StoredSession.CURRENT_FORMAT);
            Map<UUID, StoredSession> after = new HashMap<>();
            before.forEach((key, session) -> after.put(key, session.upgraded(Events.NONE)));
            BiConsumer<UUID, Events> add =
                    (key, earlier) -> after.computeIfPresent(key, (same, session) -> session.upgraded(earlier));
            events.forEachBatch(before.values(), add);
            events.forEachExit(before.keySet(), add);
            var changes = new Changes();
            after.forEach((key, session) -> changes.session(before.get(key), session));
            var writes = new Writes();
            queue.add(writes, changes);
            sessions.save(writes, after.values());
            writes.send(jdbc);
        });
        return true;
    }
}
