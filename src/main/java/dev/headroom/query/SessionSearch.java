package dev.headroom.query;

import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One search for sessions by their start. */
public final class SessionSearch {
    /**
     * What to look for, beyond a query's filters.
     *
     * @param died whether it had a fatal OOM or was killed
     * @param minPeak the least utilization at the session's highest snapshot
     * @param peakOver a utilization that its highest snapshot is above
     * @param reported something that it reported, such as a leak
     */
    public record Criteria(
            @Nullable String installId,
            @Nullable Boolean oom,
            @Nullable Boolean killed,
            @Nullable Boolean died,
            @Nullable Double minPeak,
            @Nullable Double peakOver,
            @Nullable Condition reported) {}

    /** A condition from the owner of another table, on a row of sessions called {@code s}, with one {@code ?} for its value. */
    public record Condition(String sql, Object value) {}

    /** {@code next} is the cursor of the following page, if there is one. */
    public record Page(
            List<StoredSession> sessions, @Nullable String next) {}

    private final SessionSql sql;
    private final StringJoiner where = new StringJoiner(" and ");
    private final Map<String, Object> values = new HashMap<>();

    /** Searches among the rows that {@code sql} has for the query. */
    public SessionSearch(SessionSql sql, Query query, Criteria criteria) {
        this.sql = sql;
        where.add(inWindow(query));
        compare("s.install_id = ?", criteria.installId());
        require("s.oom_kind is not null", criteria.oom());
        require("s.memory_kill and s.oom_kind is null", criteria.killed());
        require(SessionSql.DIED, criteria.died());
        compare("s.peak_bytes >= s.growth_limit_bytes * ?", criteria.minPeak());
        compare("s.peak_bytes > s.growth_limit_bytes * ?", criteria.peakOver());
        if (criteria.reported() != null) {
            compare(criteria.reported().sql(), criteria.reported().value());
        }
    }

    /** Newest first, from where the page before ended. */
    public Page page(int limit, @Nullable String cursor) {
        Map<String, Object> all = new HashMap<>(values);
        String rest = cursor == null ? "" : " and " + PageCursor.parse(cursor).rowsAfter("s.started_at", "s.key", all);
        List<StoredSession> found = sql.statement("select * from sessions s where " + where + rest
                        + " order by s.started_at desc, s.key desc limit " + (limit + 1))
                .params(all)
                .query((row, i) -> Sessions.fromRow(row))
                .list();
        if (found.size() <= limit) {
            return new Page(found, null);
        }
        StoredSession last = found.get(limit - 1);
        return new Page(
                found.subList(0, limit),
                new PageCursor(Instant.ofEpochMilli(last.session().startedAt()), last.key()).toString());
    }

    /** The sessions on all pages. */
    public long total() {
        return sql.statement("select count(*) from sessions s where " + where)
                .params(values)
                .query(Long.class)
                .single();
    }

    /** A log can be years old, so its sessions are also found by when it was uploaded. */
    private String inWindow(Query query) {
        String started = sql.where("s.started_at");
        return Set.of("logcat").equals(query.filters().get(Dimension.ORIGIN))
                ? "s.origin = 'logcat' and (%s or %s)".formatted(started, sql.where("s.first_received_at"))
                : started;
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
