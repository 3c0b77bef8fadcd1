package dev.headroom.store;

import dev.headroom.database.Lock;
import dev.headroom.database.Retention;
import dev.headroom.database.Rows;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Deletes sessions, with their rows in the tables that have no partitions, once their last batch is past retention. */
@Component
public class Expiry {
    /** Each has a session_key column. */
    public static final List<String> SESSION_TABLES =
            List.of("later_batch_ids", "ooms", "exits", "leak_analyses", "leaks");

    /** Each takes a slot in PostgreSQL's shared lock table. */
    private static final int SESSIONS_AT_ONCE = 256;

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final Sessions sessions;
    private final Retention retention;
    private final Clock clock;

    Expiry(JdbcClient jdbc, TransactionTemplate transaction, Sessions sessions, Retention retention, Clock clock) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.sessions = sessions;
        this.retention = retention;
        this.clock = clock;
    }

    @Scheduled(initialDelay = 5, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    public void run() {
        Instant now = clock.instant();
        for (int app : jdbc.sql("select number from apps")
                .query((row, i) -> row.getInt(1))
                .list()) {
            for (Optional<Instant> next = Optional.of(Instant.EPOCH); next.isPresent(); ) {
                Instant from = next.get();
                next = transaction.execute(
                        status -> Lock.EXPIRY.tryTake(jdbc) ? expireSome(app, from, now) : Optional.empty());
            }
        }
    }

    /** Returns the start time to go on from, unless this was the end. */
    private Optional<Instant> expireSome(int app, Instant from, Instant now) {
        Instant rawStart = retention.rawStart(now);
        Instant rollupStart = retention.rollupStart(now);
        List<StoredSession> idle = jdbc.sql("""
                select * from sessions
                where app_number = :app and started_at >= :from and started_at < :raw
                  and last_received_at < case when has_reports then :rollup else :raw end
                order by started_at limit :most""")
                .param("app", app)
                .param("from", Rows.timestamp(from))
                .param("raw", Rows.timestamp(rawStart))
                .param("rollup", Rows.timestamp(rollupStart))
                .param("most", SESSIONS_AT_ONCE)
                .query((row, i) -> Sessions.fromRow(row))
                .list();
        if (idle.isEmpty()) {
            return Optional.empty();
        }
        // A batch may have come since.
        delete(sessions.lock(idle.stream().map(StoredSession::key).toList()).values().stream()
                .filter(session -> session.lastReceivedAt() < rawStart.toEpochMilli())
                .toList());
        return Optional.of(
                Instant.ofEpochMilli(idle.get(idle.size() - 1).session().startedAt()));
    }

    /** Deletes locked sessions and all their rows but their batches. */
    public void delete(Collection<StoredSession> locked) {
        Object keys = locked.stream().map(StoredSession::key).toArray(UUID[]::new);
        for (String table : SESSION_TABLES) {
            jdbc.sql("delete from " + table + " where session_key = any(?)")
                    .param(keys)
                    .update();
        }
        jdbc.sql("delete from sessions where key = any(?)").param(keys).update();
    }
}
