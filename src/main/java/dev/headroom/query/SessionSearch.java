package dev.headroom.query;

import dev.headroom.database.Rows;
import dev.headroom.http.Refusal;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds sessions by their start, newest first. */
@Component
public class SessionSearch {
    private static final Pattern CURSOR =
            Pattern.compile("(\\d{1,15})_(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");

    /**
     * What to look for, beyond a query's filters.
     *
     * @param minPeak the least utilization at the session's highest snapshot
     * @param leak a leak group's signature
     * @param cursor where the page before ended
     */
    public record Criteria(
            @Nullable String installId,
            @Nullable Boolean oom,
            @Nullable Boolean killed,
            @Nullable Double minPeak,
            @Nullable String leak,
            int limit,
            @Nullable String cursor) {}

    /** {@code next} is the cursor of the following page, if there is one. */
    public record Page(
            List<StoredSession> sessions, @Nullable String next) {}

    private final JdbcClient jdbc;

    SessionSearch(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Page find(Query query, Criteria criteria) {
        var sql = new SessionSql(jdbc, query);
        var where = new StringJoiner(" and ").add(inWindow(sql, query));
        Map<String, Object> values = new HashMap<>();
        BiConsumer<String, @Nullable Object> condition = (text, value) -> {
            if (value != null) {
                where.add(text.replace("?", ":v" + values.size()));
                values.put("v" + values.size(), value);
            }
        };
        condition.accept("s.install_id = ?", criteria.installId());
        condition.accept("(s.memory_kill and s.oom_kind is null) = ?", criteria.killed());
        condition.accept("s.peak_bytes >= s.growth_limit_bytes * ?", criteria.minPeak());
        condition.accept(
                "s.key in (select session_key from leaks where app_number = :app and signature = ?)", criteria.leak());
        if (criteria.oom() != null) {
            // Spelt out, so that the partial index applies.
            where.add(criteria.oom() ? "s.oom_kind is not null" : "s.oom_kind is null");
        }
        if (criteria.cursor() != null) {
            Matcher cursor = CURSOR.matcher(criteria.cursor());
            if (!cursor.matches()) {
                throw Refusal.badRequest("cursor must be the 'next' of an earlier page.");
            }
            where.add("s.started_at <= :lastAt and (s.started_at < :lastAt or s.key < :lastKey)");
            values.put("lastAt", Rows.timestamp(Instant.ofEpochMilli(Long.parseLong(cursor.group(1)))));
            values.put("lastKey", UUID.fromString(cursor.group(2)));
        }
        List<StoredSession> found = sql.statement("select * from sessions s where " + where
                        + " order by s.started_at desc, s.key desc limit " + (criteria.limit() + 1))
                .params(values)
                .query((row, i) -> Sessions.fromRow(row))
                .list();
        if (found.size() <= criteria.limit()) {
            return new Page(found, null);
        }
        StoredSession last = found.get(criteria.limit() - 1);
        return new Page(found.subList(0, criteria.limit()), last.session().startedAt() + "_" + last.key());
    }

    /** A log can be years old, so its sessions are also found by when it was uploaded. */
    private static String inWindow(SessionSql sql, Query query) {
        String started = sql.where("s.started_at");
        return Set.of("logcat").equals(query.filters().get(Dimension.ORIGIN))
                ? "s.origin = 'logcat' and (%s or %s)".formatted(started, sql.where("s.first_received_at"))
                : started;
    }
}
