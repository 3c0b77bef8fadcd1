package dev.headroom.query;

import dev.headroom.database.Rows;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One search for sessions. */
public final class SessionSearch {
    /**
     * When a session was last known to run: at its fatal OOM, however late that was reported, or else at its last
     * batch.
     */
    private static final String LAST_ACTIVE = "coalesce(s.oom_at, s.last_received_at)";

    /** Which of a session's times comes first in a list. Only the start has an index. */
    public enum Order {
        START("start", "s.started_at"),
        ACTIVITY("activity", LAST_ACTIVE);

        private final String label;
        private final String sql;

        Order(String label, String sql) {
            this.label = label;
            this.sql = sql;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    /**
     * What to look for, beyond a query's filters.
     *
     * @param active whether the window takes every session that was active in it, and not only those that started in it
     * @param died whether it had a fatal OOM or was killed
     * @param minPeak the least utilization at the session's highest snapshot
     * @param peakOver a utilization that its highest snapshot is above
     * @param reported what it reported in the window, such as a leak. The session may then have started at any time
     */
    public record Criteria(
            boolean active,
            @Nullable String installId,
            @Nullable Boolean oom,
            @Nullable Boolean killed,
            @Nullable Boolean died,
            @Nullable Double minPeak,
            @Nullable Double peakOver,
            List<Condition> reported) {}

    /**
     * A condition from the owner of another table, on a row of sessions called {@code s}. Beside its own named values
     * it may use {@code :app}, {@code :from} and {@code :to}.
     */
    public record Condition(String sql, Map<String, Object> values) {}

    /** {@code next} is the cursor of the following page, if there is one. */
    public record Page(
            List<StoredSession> sessions, @Nullable String next) {}

    private record Found(StoredSession session, Instant sortedBy) {}

    private final SessionSql sql;
    private final StringJoiner where = new StringJoiner(" and ");
    private final Map<String, Object> values = new HashMap<>();

    /** Searches among the rows that {@code sql} has for the query. */
    public SessionSearch(SessionSql sql, Query query, Criteria criteria) {
        this.sql = sql;
        where.add(criteria.reported().isEmpty() ? inWindow(query, criteria.active()) : sql.whereAtAnyTime());
        compare("s.install_id = ?", criteria.installId());
        require("s.oom_kind is not null", criteria.oom());
        require("s.memory_kill and s.oom_kind is null", criteria.killed());
        require(SessionSql.DIED, criteria.died());
        compare("s.peak_bytes >= s.growth_limit_bytes * ?", criteria.minPeak());
        compare("s.peak_bytes > s.growth_limit_bytes * ?", criteria.peakOver());
        for (Condition condition : criteria.reported()) {
            where.add(condition.sql());
            values.putAll(condition.values());
        }
    }

    /** Newest first, from where the page before ended. */
    public Page page(Order order, int limit, @Nullable String cursor) {
        Map<String, Object> all = new HashMap<>(values);
        String rest = cursor == null ? "" : " and " + PageCursor.parse(cursor).rowsAfter(order.sql, "s.key", all);
        List<Found> found = sql.statement(
                        "select *, %s as sorted_by from sessions s where %s order by sorted_by desc, s.key desc limit %d"
                                .formatted(order.sql, where + rest, limit + 1))
                .params(all)
                .query((row, i) -> new Found(Sessions.fromRow(row), Rows.instant(row, "sorted_by")))
                .list();
        List<StoredSession> sessions =
                found.stream().limit(limit).map(Found::session).toList();
        if (found.size() <= limit) {
            return new Page(sessions, null);
        }
        Found last = found.get(limit - 1);
        return new Page(sessions, new PageCursor(last.sortedBy(), last.session().key()).toString());
    }

    /** The sessions on all pages. */
    public long total() {
        return sql.statement("select count(*) from sessions s where " + where)
                .params(values)
                .query(Long.class)
                .single();
    }

    /** A log can be years old, so its sessions are also found by when it was uploaded. */
    private String inWindow(Query query, boolean active) {
        String inWindow = active
                ? "%s and s.started_at < :to and (s.started_at >= :from or %s >= :from)"
                        .formatted(sql.whereAtAnyTime(), LAST_ACTIVE)
                : sql.where("s.started_at");
        return Set.of("logcat").equals(query.filters().get(Dimension.ORIGIN))
                ? "s.origin = 'logcat' and (%s or %s)".formatted(inWindow, sql.where("s.first_received_at"))
                : inWindow;
    }

    private void compare(String condition, @Nullable Object value) {
        if (value != null) {
            String name = "v" + values.size();
            where.add(condition.replace("?", ":" + name));
            values.put(name, value);
        }
    }

    /** The flag is no parameter, because a partial index applies only where the SQL spells its condition out. */
    private void require(String condition, @Nullable Boolean holds) {
        if (holds != null) {
            where.add((holds ? "(" : "not (") + condition + ")");
        }
    }
}
