package dev.headroom.store;

import dev.headroom.apps.Apps;
import dev.headroom.database.Cutoffs;
import dev.headroom.database.Lock;
import dev.headroom.database.Rows;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Deletes sessions, with their rows in the tables that have no partitions, once their last batch is past retention. */
@Component
public class Expiry {
    /** Each has a session_key column. Later packages have {@link SessionRows}. */
    private static final List<String> SESSION_TABLES = List.of("later_batch_ids", "exits");

    private static final Logger log = LoggerFactory.getLogger(Expiry.class);

    /** Each takes a slot in PostgreSQL's shared lock table. */
    private static final int SESSIONS_AT_ONCE = 256;

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final Apps apps;
    private final Sessions sessions;
    private final Cutoffs cutoffs;
    private final List<SessionRows> otherRows;

    /** One transaction's work, and the start time of the last session that it looked at. */
    private record Step(int deleted, Instant reached) {}

    Expiry(
            JdbcClient jdbc,
            TransactionTemplate transaction,
            Apps apps,
            Sessions sessions,
            Cutoffs cutoffs,
            List<SessionRows> otherRows) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.apps = apps;
        this.sessions = sessions;
        this.cutoffs = cutoffs;
        this.otherRows = otherRows;
    }

    @Scheduled(initialDelay = 5, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    public void run() {
        apps.all().forEach(app -> expire(app.number(), app.id()));
    }

    private void expire(int appNumber, String appId) {
        long deleted = 0;
        try {
            Optional<Step> step = expireSome(appNumber, Instant.EPOCH);
            while (step.isPresent()) {
                deleted += step.get().deleted();
                step = expireSome(appNumber, step.get().reached());
            }
        } finally {
            if (deleted > 0) {
                log.info("Deleted {} sessions of {} that are past retention", deleted, appId);
            }
        }
    }

    /** Empty where none is left, or another replica is at it. */
    private Optional<Step> expireSome(int appNumber, Instant startedFrom) {
        return transaction.execute(status -> {
            Instant rawStart = cutoffs.rawStart();
            List<StoredSession> idle = Lock.EXPIRY.tryTake(jdbc) ? idle(appNumber, startedFrom, rawStart) : List.of();
            if (idle.isEmpty()) {
                return Optional.empty();
            }
            // A batch may have come between the search and the lock.
            List<StoredSession> expired =
                    sessions.lock(idle.stream().map(StoredSession::key).toList()).values().stream()
                            .filter(session -> session.lastReceivedAt() < rawStart.toEpochMilli())
                            .toList();
            delete(expired);
            long lastStart = idle.get(idle.size() - 1).session().startedAt();
            return Optional.of(new Step(expired.size(), Instant.ofEpochMilli(lastStart)));
        });
    }

    /** A session with an OOM or a leak is kept as long as the rollups. */
    private List<StoredSession> idle(int appNumber, Instant startedFrom, Instant rawStart) {
        return jdbc.sql("""
                select * from sessions
                where app_number = :app and started_at >= :from and started_at < :raw
                  and last_received_at < case when has_reports then :rollup else :raw end
                order by started_at limit :most""")
                .param("app", appNumber)
                .param("from", Rows.timestamp(startedFrom))
                .param("raw", Rows.timestamp(rawStart))
                .param("rollup", Rows.timestamp(cutoffs.rollupStart()))
                .param("most", SESSIONS_AT_ONCE)
                .query((row, i) -> Sessions.fromRow(row))
                .list();
    }

    /** Deletes locked sessions of one app, and all their rows but their batches. */
    public void delete(Collection<StoredSession> locked) {
        UUID[] sessionKeys = locked.stream().map(StoredSession::key).toArray(UUID[]::new);
        locked.stream()
                .findAny()
                .ifPresent(any -> otherRows.forEach(rows -> rows.delete(any.appNumber(), sessionKeys)));
        Object keys = sessionKeys;
        for (String table : SESSION_TABLES) {
            jdbc.sql("delete from " + table + " where session_key = any(?)")
                    .param(keys)
                    .update();
        }
        jdbc.sql("delete from sessions where key = any(?)").param(keys).update();
    }
}
