package dev.headroom.erasure;

import dev.headroom.apps.App;
import dev.headroom.dumps.DumpErasure;
import dev.headroom.dumps.DumpErasure.ErasedDumps;
import dev.headroom.http.Refusal;
import dev.headroom.store.ErasedSessions;
import dev.headroom.store.SessionEraser;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Deletes one session, or all of an install. Rollups, leak groups and {@link ErasedSessions} name no install, and stay. */
@Component
class SessionErasure {
    /** What was deleted. */
    record Erased(long sessions, long heapDumps) {}

    private final TransactionTemplate transaction;
    private final Sessions sessions;
    private final SessionEraser eraser;
    private final ErasedSessions erasedSessions;
    private final DumpErasure dumpErasure;

    SessionErasure(
            TransactionTemplate transaction,
            Sessions sessions,
            SessionEraser eraser,
            ErasedSessions erasedSessions,
            DumpErasure dumpErasure) {
        this.transaction = transaction;
        this.sessions = sessions;
        this.eraser = eraser;
        this.erasedSessions = erasedSessions;
        this.dumpErasure = dumpErasure;
    }

    Erased ofSession(App app, String id) {
        if (sessions.find(app, id).filter(SessionErasure::isADeathOfAnInstall).isPresent()) {
            throw new Refusal(
                    HttpStatus.CONFLICT,
                    "This session died, and apart from its install would count as another install's death. Delete its install instead.");
        }
        return transaction.execute(status -> eraseSome(List.of(Sessions.key(app, id)), UUID.randomUUID()));
    }

    /** A crash loop's sessions, deleted one by one, would become so many unrelated deaths, and could fail a release. */
    private static boolean isADeathOfAnInstall(StoredSession stored) {
        return stored.counted()
                && stored.session().device().installId() != null
                && (stored.outcome().oomKind() != null || stored.outcome().memoryKill());
    }

    /** If it is cut short, another call deletes the rest. */
    Erased ofInstall(App app, String installId) {
        long erased = 0;
        long dumps = 0;
        UUID standIn = UUID.randomUUID();
        while (true) {
            List<UUID> keys = eraser.someOfInstall(app, installId);
            Erased some = transaction.execute(status -> eraseSome(keys, standIn));
            erased += some.sessions();
            dumps += some.heapDumps();
            if (keys.size() < SessionEraser.AT_ONCE) {
                return new Erased(erased, dumps + eraseDumpsWithoutSessions(app, installId));
            }
        }
    }

    /** Its session may be all that ties a dump to the install so far, so both go in one transaction. */
    private Erased eraseSome(List<UUID> keys, UUID standIn) {
        ErasedDumps dumps = dumpErasure.ofSessions(keys);
        Set<UUID> all = new HashSet<>(keys);
        all.addAll(dumps.leakSessions());
        erasedSessions.keep(all, standIn);
        Set<UUID> erased = eraser.erase(all);
        return new Erased(keys.stream().filter(erased::contains).count(), dumps.count());
    }

    /** Deletes the dumps that have outlived their sessions, and returns how many. */
    private long eraseDumpsWithoutSessions(App app, String installId) {
        long total = 0;
        while (true) {
            int count = transaction.execute(status -> {
                ErasedDumps dumps = dumpErasure.someOfInstall(app, installId);
                eraser.erase(dumps.leakSessions());
                return dumps.count();
            });
            if (count == 0) {
                return total;
            }
            total += count;
        }
    }
}
