package dev.headroom.store;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Rows;
import dev.headroom.store.PackedEvents.Field;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** Reads stored events back. */
@Component
public class EventReader {
    /** The bounds on arrival spare all but a partition or two. */
    private static final String OF_SESSIONS =
            "session_key = any(?) and received_at between from_millis(?) and from_millis(?)";

    private static final List<Field> ALL_FIELDS = List.of(Field.values());

    /** With those that no event can do without. */
    private static final List<Field> LEVELS = List.of(
            Field.SNAPSHOT_AT,
            Field.USED_BYTES,
            Field.STATE,
            Field.SCREEN,
            Field.ANON_BYTES,
            Field.ELAPSED_MILLIS,
            Field.COLLECTIONS,
            Field.GC_AT,
            Field.CAUSE,
            Field.PAUSE_MICROS,
            Field.USED_AFTER_BYTES);

    private static final int PAGE_EVENTS = 50_000;
    private static final int SMALL_BATCH = 100;

    /** How many OOMs, exits or leaks of one session are shown. */
    public static final int MAX_REPORTS = 200;

    private final JdbcTemplate jdbc;
    /** For large batches, whose rows can take megabytes each. */
    private final JdbcTemplate fewAtATime;

    EventReader(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        fewAtATime = new JdbcTemplate(requireNonNull(jdbc.getDataSource()));
        fewAtATime.setFetchSize(8);
    }

    /** Passes on the sessions' snapshots and GC events, a batch at a time. It streams within a transaction. */
    public void forEachBatch(Collection<StoredSession> sessions, BiConsumer<UUID, Events> action) {
        forEachBatch(sessions, ALL_FIELDS, action);
    }

    /**
     * The same with only the fields that show how memory moves: the heap in use, also after a collection, anonymous
     * memory, the state, the screen, and the count of collections.
     */
    public void forEachBatchOfLevels(Collection<StoredSession> sessions, BiConsumer<UUID, Events> action) {
        forEachBatch(sessions, LEVELS, action);
    }

    private void forEachBatch(Collection<StoredSession> sessions, List<Field> fields, BiConsumer<UUID, Events> action) {
        if (!sessions.isEmpty()) {
            RowCallbackHandler unpack =
                    row -> action.accept(row.getObject("session_key", UUID.class), Unpacker.unpack(row, fields));
            String sql = "select session_key, " + Unpacker.columns(fields) + " from batches where " + OF_SESSIONS
                    + " and snapshot_count + gc_count ";
            jdbc.query(sql + "<= " + SMALL_BATCH, unpack, arguments(sessions));
            fewAtATime.query(sql + "> " + SMALL_BATCH, unpack, arguments(sessions));
        }
    }

    /** Passes on the sessions' exits, one at a time. */
    public void forEachExit(Collection<UUID> keys, BiConsumer<UUID, Events> action) {
        RowCallbackHandler pass = row -> action.accept(
                row.getObject("session_key", UUID.class),
                new Events(List.of(), List.of(), List.of(), List.of(exit(row)), List.of()));
        jdbc.query("select * from exits where session_key = any(?)", pass, (Object) keys.toArray(UUID[]::new));
    }

    /**
     * Part of a session.
     *
     * @param more whether another page follows
     */
    public record Page(Events events, boolean more) {}

    /** A session's events in time order, about 50,000 a page. The first page has the exits. */
    public Page page(StoredSession session, int number) {
        Events events = Events.collector();
        boolean[] more = {false};
        String sql = """
                select * from (
                    select *, (sum(snapshot_count + gc_count) over (order by first_at, received_at rows unbounded preceding) - 1) / %d as page,
                           (sum(snapshot_count + gc_count) over () - 1) / %d as last_page
                    from batches where %s) paged
                where page = %d""".formatted(PAGE_EVENTS, PAGE_EVENTS, OF_SESSIONS, number);
        jdbc.query(
                sql,
                (RowCallbackHandler) row -> {
                    Events batch = Unpacker.unpack(row, ALL_FIELDS);
                    events.heapSnapshots().addAll(batch.heapSnapshots());
                    events.gcEvents().addAll(batch.gcEvents());
                    more[0] = row.getInt("last_page") > number;
                },
                arguments(List.of(session)));
        events.heapSnapshots().sort(Comparator.comparingLong(HeapSnapshot::at));
        events.gcEvents().sort(Comparator.comparingLong(GcEvent::at));
        if (number == 0) {
            events.exits()
                    .addAll(jdbc.query(
                            "select * from exits where session_key = ? order by at, position limit ?",
                            (row, i) -> exit(row),
                            session.key(),
                            MAX_REPORTS));
        }
        return new Page(events, more[0]);
    }

    private static Object[] arguments(Collection<StoredSession> sessions) {
        return new Object[] {
            sessions.stream().map(StoredSession::key).toArray(UUID[]::new),
            sessions.stream().mapToLong(StoredSession::firstReceivedAt).min().orElseThrow(),
            sessions.stream().mapToLong(StoredSession::lastReceivedAt).max().orElseThrow()
        };
    }

    private static Exit exit(ResultSet row) throws SQLException {
        return new Exit(
                Rows.millis(row, "at"),
                Rows.optionalInt(row, "reason"),
                Rows.optionalInt(row, "status"),
                Rows.optionalInt(row, "importance"),
                row.getString("description"));
    }
}
