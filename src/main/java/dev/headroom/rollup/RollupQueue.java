package dev.headroom.rollup;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.database.BulkInsert;
import dev.headroom.database.Writes;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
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

    /** Far more than the commits of a pass's few seconds. */
    private static final int PASS_ENTRIES = 50_000;

    private static final BulkInsert.Statement<Map.Entry<Integer, Changes>> INSERT = new BulkInsert<
                    Map.Entry<Integer, Changes>>("rollup_queue")
            .integer("app_number", Map.Entry::getKey)
            .integer("format", row -> Changes.FORMAT)
            .bigint("memory", row -> row.getValue().bytes())
            .bytes("encoded", row -> row.getValue().encode())
            .build();

    /**
     * Apps take turns: each one's oldest entry comes before any app's second. So the backlog of an app that floods
     * delays only its own reports.
     */
    private static final String IN_TURN = """
            select id, memory from rollup_queue where format <= ?
            order by sum(memory) over (partition by app_number order by id) - memory, id limit ?""";

    private record Entry(long id, long memory) {}

    private final JdbcTemplate jdbc;

    RollupQueue(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Call it in the transaction that stores the events. */
    public void add(Writes writes, Changes changes) {
        INSERT.addTo(writes, changes.byApp().entrySet());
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

    /** Moves changes into {@code taken}, and says whether it had to leave some. */
    boolean take(Changes taken) {
        // Putting the queue in order reads all of it, so that is done once for all steps.
        List<Entry> entries = jdbc.query(
                IN_TURN, (row, i) -> new Entry(row.getLong("id"), row.getLong("memory")), Changes.FORMAT, PASS_ENTRIES);
        Iterator<Entry> left = entries.iterator();
        while (left.hasNext() && taken.bytes() < PASS_BYTES) {
            jdbc.query(
                    "delete from rollup_queue where id = any(?) returning encoded",
                    (RowCallbackHandler) row -> taken.addFrom(row.getBytes(1)),
                    (Object) nextStep(left));
        }
        return left.hasNext() || entries.size() == PASS_ENTRIES;
    }

    private static long[] nextStep(Iterator<Entry> left) {
        LongStream.Builder ids = LongStream.builder();
        for (long memory = 0; memory < STEP_BYTES && left.hasNext(); ) {
            Entry entry = left.next();
            ids.add(entry.id());
            memory += entry.memory();
        }
        return ids.build().toArray();
    }
}
