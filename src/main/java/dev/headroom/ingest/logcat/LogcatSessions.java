package dev.headroom.ingest.logcat;

import dev.headroom.apps.App;
import dev.headroom.database.Cutoffs;
import dev.headroom.ingest.Funnel;
import dev.headroom.store.Expiry;
import dev.headroom.store.Sessions;
import dev.headroom.telemetry.Batch;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Session;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntToLongFunction;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Stores a log that was read to its end. Its batches are the same each time, so a second upload only fills gaps. */
@Component
class LogcatSessions {
    /** Some 15,000 collections: about what the funnel commits at once, so that devices don't wait long behind a log. */
    private static final int PART_BYTES = 512 << 10;

    private final Funnel funnel;
    private final Sessions stored;
    private final Expiry expiry;
    private final TransactionTemplate transaction;
    private final Cutoffs cutoffs;
    private final Clock clock;

    LogcatSessions(
            Funnel funnel,
            Sessions stored,
            Expiry expiry,
            TransactionTemplate transaction,
            Cutoffs cutoffs,
            Clock clock) {
        this.funnel = funnel;
        this.stored = stored;
        this.expiry = expiry;
        this.transaction = transaction;
        this.cutoffs = cutoffs;
        this.clock = clock;
    }

    /**
     * The sessions as they are to be stored. Where a log is placed can depend on the time of its upload, so those that
     * are stored already keep their start.
     */
    List<Session> settled(App app, List<Session> sessions) {
        List<UUID> keys = sessions.stream()
                .map(session -> Sessions.key(app, session.id()))
                .toList();
        forgetExpired(keys);
        Map<String, Long> starts = new HashMap<>();
        stored.findAll(keys)
                .forEach(row -> starts.put(row.session().id(), row.session().startedAt()));
        return sessions.stream()
                .map(session -> session.movedTo(starts.getOrDefault(session.id(), session.startedAt())))
                .toList();
    }

    /**
     * Returns, after the last commit, whether anything was new.
     *
     * @param shift by process, what to add to the spooled times
     */
    boolean store(App app, List<Session> sessions, LogcatSpool spool, IntToLongFunction shift) throws IOException {
        var upload = new Upload(app);
        // A process may have told its limit and nothing else.
        upload.send(sessions.stream()
                .map(session -> new Batch("start", session, Events.NONE))
                .toList());
        spool.replay(PART_BYTES, shift, part -> {
            String id = "part " + upload.parts;
            upload.send(part.entrySet().stream()
                    .map(events -> new Batch(id, sessions.get(events.getKey()), events.getValue()))
                    .toList());
        });
        upload.await();
        return upload.anyNew;
    }

    /** A session with an OOM or a leak outlives its collections, and would take them for duplicates. */
    private void forgetExpired(List<UUID> keys) {
        long rawStart = cutoffs.rawStart().toEpochMilli();
        transaction.executeWithoutResult(status -> expiry.delete(stored.lock(keys).values().stream()
                .filter(session -> session.firstReceivedAt() < rawStart)
                .toList()));
    }

    /** Keeps one part in the funnel while the next is read. */
    private final class Upload {
        private final App app;
        private List<CompletableFuture<Boolean>> waiting = List.of();
        private int parts;
        private boolean anyNew;

        Upload(App app) {
            this.app = app;
        }

        void send(List<Batch> part) {
            await();
            waiting = part.stream()
                    .map(batch -> funnel.submit(app, batch, clock.millis()))
                    .toList();
            parts++;
        }

        void await() {
            waiting.forEach(isNew -> anyNew |= isNew.join());
        }
    }
}
