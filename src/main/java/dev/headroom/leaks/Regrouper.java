package dev.headroom.leaks;

import dev.headroom.database.Rows;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import dev.headroom.ooms.BlamedStack;
import dev.headroom.releases.Build;
import dev.headroom.store.Sessions;
import dev.headroom.telemetry.Origin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/** Groups queued reports by their version's mapping, apart from ingest and a few at a time. */
@Component
public class Regrouper {
    private static final Logger log = LoggerFactory.getLogger(Regrouper.class);
    private static final int BATCHES_AT_ONCE = 200;
    private static final int TEXTS_IN_MEMORY = 16;
    private static final Duration TURN = Duration.ofSeconds(5);

    /** The keys of the sessions come twice, so that Citus asks only their shards. */
    private static final String OF_BATCHES =
            "session_key = any(:keys) and (session_key, batch_id) in (select * from unnest(:keys::uuid[], :batches::bigint[]))";

    private record Trace(UUID sessionKey, long batchId, int analysis, int position, Sighting sighting) {}

    private final JdbcTemplate template;
    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final RegroupQueue queue;
    private final Mappings mappings;
    private final Sessions sessions;
    private final GroupWriter groups;

    Regrouper(
            JdbcTemplate template,
            JdbcClient jdbc,
            TransactionTemplate transaction,
            RegroupQueue queue,
            Mappings mappings,
            Sessions sessions,
            GroupWriter groups) {
        this.template = template;
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.queue = queue;
        this.mappings = mappings;
        this.sessions = sessions;
        this.groups = groups;
    }

    @Scheduled(initialDelay = 500, fixedDelay = 500)
    void poll() {
        work(false);
    }

    /** Works until the queue is empty, or for five seconds. What is left is done in the background. */
    public void catchUp() {
        work(true);
    }

    private void work(boolean waitForOthers) {
        long start = System.nanoTime();
        try {
            while (System.nanoTime() - start < TURN.toNanos() && !queue.isEmpty()) {
                if (!transaction.execute(status -> step())) {
                    if (!waitForOthers) {
                        return;
                    }
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
                }
            }
        } catch (DataAccessException | TransactionException e) {
            log.warn(
                    "Regrouping waits for the database: {}",
                    e.getMostSpecificCause().toString());
        }
    }

    /** False if another thread or replica is at it. */
    private boolean step() {
        if (!LeakLock.REGROUPING.tryTake(jdbc)) {
            return false;
        }
        List<RegroupQueue.Entry> entries = queue.take(BATCHES_AT_ONCE);
        List<Trace> traces = new ArrayList<>();
        List<BlamedStack> stacks = new ArrayList<>();
        entries.stream()
                .collect(Collectors.groupingBy(RegroupQueue.Entry::build))
                .forEach((build, batches) -> read(build, batches, traces, stacks));

        // Only now, with the slow part done, does it take locks that ingest needs.
        sessions.lock(entries.stream().map(RegroupQueue.Entry::sessionKey).toList());
        BlamedStack.save(template, stacks);
        List<Sighting> sightings = move(traces);
        if (!sightings.isEmpty()) {
            LeakLock.GROUPS.take(jdbc);
            groups.add(sightings);
            groups.dropEmptied(sightings);
        }
        return true;
    }

    private void read(Build build, List<RegroupQueue.Entry> batches, List<Trace> traces, List<BlamedStack> stacks) {
        Restorer restorer = mappings.restorer(build);
        Map<String, Object> keys = Map.of(
                "keys", batches.stream().map(RegroupQueue.Entry::sessionKey).toArray(UUID[]::new),
                "batches", batches.stream().map(RegroupQueue.Entry::batchId).toArray(Long[]::new));
        jdbc.sql("select * from leaks where " + OF_BATCHES)
                .params(keys)
                .withFetchSize(TEXTS_IN_MEMORY)
                .query((RowCallbackHandler) row -> {
                    var sighting = new Sighting(
                            build,
                            Origin.of(row.getString("origin")) != Origin.LOGCAT,
                            Rows.millis(row, "at"),
                            Sighting.Description.of(restorer.trace(row.getString("trace")), restorer.mappingId()),
                            row.getString("signature"));
                    traces.add(new Trace(
                            row.getObject("session_key", UUID.class),
                            row.getLong("batch_id"),
                            row.getInt("analysis"),
                            row.getInt("position"),
                            sighting));
                });
        jdbc.sql("select * from ooms where " + OF_BATCHES + " and " + BlamedStack.CONDITION)
                .params(keys)
                .withFetchSize(TEXTS_IN_MEMORY)
                .query((RowCallbackHandler) row -> stacks.add(BlamedStack.of(
                        row.getObject("session_key", UUID.class),
                        row.getLong("batch_id"),
                        row.getInt("position"),
                        restorer.stack(row.getString("stack_trace")))));
    }

    /** Leaves out any whose session was deleted meanwhile. */
    private List<Sighting> move(List<Trace> traces) {
        int[] updated = template.batchUpdate(
                "update leaks set signature = ? where session_key = ? and batch_id = ? and analysis = ? and position = ?",
                traces.stream()
                        .map(trace -> new Object[] {
                            trace.sighting().signature(),
                            trace.sessionKey(),
                            trace.batchId(),
                            trace.analysis(),
                            trace.position()
                        })
                        .toList());
        return IntStream.range(0, traces.size())
                .filter(i -> updated[i] != 0)
                .mapToObj(i -> traces.get(i).sighting())
                .toList();
    }
}
