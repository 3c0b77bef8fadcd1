package dev.headroom.ingest;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Retention;
import dev.headroom.database.Writes;
import dev.headroom.leaks.LeakReportWriter;
import dev.headroom.ooms.OomWriter;
import dev.headroom.rollup.Changes;
import dev.headroom.rollup.RollupQueue;
import dev.headroom.store.Arrival;
import dev.headroom.store.BatchIds;
import dev.headroom.store.EventWriter;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import dev.headroom.texts.TextBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** One transaction: stores the new batches of a group, their sessions, and what they change in the rollups. */
@Component
class Commit {
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final Sessions sessions;

    private final TextBudget textBudget;
    private final OomWriter ooms;
    private final LeakReportWriter leaks;
    private final RollupQueue rollups;
    private final Retention retention;

    Commit(
            JdbcTemplate jdbc,
            TransactionTemplate transaction,
            Sessions sessions,
            TextBudget textBudget,
            OomWriter ooms,
            LeakReportWriter leaks,
            RollupQueue rollups,
            Retention retention) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.sessions = sessions;

        this.textBudget = textBudget;
        this.ooms = ooms;
        this.leaks = leaks;
        this.rollups = rollups;
        this.retention = retention;
    }

    /** Says, for each batch, whether it was new. */
    boolean[] run(List<Arrival> arrivals) {
        boolean[] isNew = new boolean[arrivals.size()];
        transaction.executeWithoutResult(status -> store(arrivals, isNew));
        return isNew;
    }

    private void store(List<Arrival> arrivals, boolean[] isNew) {
        Map<UUID, StoredSession> before =
                sessions.lock(arrivals.stream().map(Arrival::sessionKey).toList());
        Map<UUID, StoredSession> after = new HashMap<>();
        var ids = new BatchIds(jdbc, arrivals, before);
        List<Arrival> fresh = new ArrayList<>();
        for (int i = 0; i < isNew.length; i++) {
            Arrival arrival = arrivals.get(i);
            StoredSession session = after.getOrDefault(arrival.sessionKey(), before.get(arrival.sessionKey()));
            if (session == null) {
                session = StoredSession.open(arrival, retention);
            }
            isNew[i] = ids.claim(session, arrival.batchId());
            if (isNew[i]) {
                after.put(session.key(), session.plus(arrival));
                fresh.add(arrival);
            }
        }
        var writes = new Writes();
        rollups.add(writes, changes(before, after, fresh));
        sessions.save(writes, after.values());
        ids.save(writes);
        EventWriter.write(writes, fresh, textBudget);
        ooms.write(writes, fresh, after);
        leaks.write(writes, fresh, after);

        // Saves a round trip. The driver sends no second commit for a transaction that has ended.
        writes.add("commit");
        writes.send(jdbc);
    }

    private static Changes changes(
            Map<UUID, StoredSession> before, Map<UUID, StoredSession> after, List<Arrival> fresh) {
        var changes = new Changes();
        after.forEach((key, session) -> changes.session(before.get(key), session));
        for (Arrival arrival : fresh) {
            changes.events(requireNonNull(after.get(arrival.sessionKey())), arrival.events());
        }
        return changes;
    }
}
