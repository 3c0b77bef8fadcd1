package dev.headroom.rollup;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.database.Writes;
import java.time.Duration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/**
 * Carries changes from the commits that make them to the rollups. A row is deleted in the transaction that applies
 * it, so each counts once however late it commits.
 */
@Component
public class RollupQueue {
    /** A pass takes steps until it holds its fill, so these bound its memory. */
    private static final int STEP_BYTES = 16 << 20;

    private static final int PASS_BYTES = 32 << 20;

    private final JdbcTemplate jdbc;

    RollupQueue(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Call it in the transaction that stores the events. */
    public void add(Writes writes, Changes changes) {
        if (!changes.cells.isEmpty()) {
            writes.add(
                    "insert into rollup_queue (memory, changes) values (?, ?)",
                    changes.bytes(),
                    Encoding.bytes(changes::writeTo));
        }
    }

    /** Queues and empties changes that have grown large, as those of a session's whole past can. */
    public void addIfLarge(Changes changes) {
        if (changes.bytes() > STEP_BYTES) {
            var writes = new Writes();
            add(writes, changes);
            writes.send(jdbc);
            changes.cells.clear();
        }
    }

    /** How long the oldest change has waited. */
    public Duration lag() {
        Long millis = jdbc.queryForObject(
                "select (select extract(epoch from clock_timestamp() - queued_at) * 1000 from rollup_queue order by id limit 1)::bigint",
                Long.class);
        return millis == null ? Duration.ZERO : Duration.ofMillis(Math.max(1, millis));
    }

    /** The newest change's id, or 0 if none waits. */
    long newest() {
        return requireNonNullElse(jdbc.queryForObject("select max(id) from rollup_queue", Long.class), 0L);
    }

    /** Moves the oldest changes into {@code taken}, and says whether it had to leave some. */
    boolean take(Changes taken) {
        // Without an end, steady ingest would keep this going.
        long end = newest();
        long[] last = {0};
        while (last[0] < end) {
            if (taken.bytes() >= PASS_BYTES) {
                return true;
            }
            long after = last[0];
            jdbc.query(
                    """
                    delete from rollup_queue where id = any(array(
                        select id from (
                            select id, sum(memory) over (order by id) - memory as before
                            from rollup_queue where id > ? order by id limit 200) oldest
                        where before < ?))
                    returning id, changes""",
                    (RowCallbackHandler) row -> {
                        last[0] = Math.max(last[0], row.getLong(1));
                        taken.addFrom(row.getBytes(2));
                    },
                    after,
                    STEP_BYTES);
            if (last[0] == after) {
                break;
            }
        }
        return false;
    }
}
