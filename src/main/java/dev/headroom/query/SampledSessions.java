package dev.headroom.query;

import static java.util.Objects.requireNonNull;

import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * Random samples of the sessions that started in a query's window.
 *
 * <p>A session's key is a hash. So the sessions whose keys lie in the lowest tenth of all keys are a random tenth, an
 * index finds them, and the same question gets the same sample each time.
 */
public final class SampledSessions {
    /** The shares come from rollups. Should those lag far behind the rows, the sample still has an end. */
    private static final int MAX_ROWS = 10_000;

    // The highest bound is for the index, and each group's own is looked up by the group's position.
    private static final String SAMPLE = """
            select * from (select s.*, %s from sessions s where %s %s and s.key <= :highestBound) below
            where key <= (cast(:bounds as uuid[]))[array_position(cast(:groups as text[]), group_values)]
            limit %d""";

    private SampledSessions() {}

    /** Each group's share of its sessions, from 0 to 1. */
    public static Map<GroupKey, List<StoredSession>> ofAll(SessionSql sql, Map<GroupKey, Double> shares) {
        return draw(sql, "", shares);
    }

    /** The same, of the sessions that had a fatal OOM or were killed for memory. */
    public static Map<GroupKey, List<StoredSession>> ofDead(SessionSql sql, Map<GroupKey, Double> shares) {
        return draw(sql, "and (s.oom_kind is not null or s.memory_kill)", shares);
    }

    private static Map<GroupKey, List<StoredSession>> draw(
            SessionSql sql, String condition, Map<GroupKey, Double> shares) {
        Map<GroupKey, List<StoredSession>> samples = new HashMap<>();
        if (shares.isEmpty()) {
            return samples;
        }
        List<GroupKey> groups = List.copyOf(shares.keySet());
        sql.statement(SAMPLE.formatted(sql.group("s.started_at"), sql.where("s.started_at"), condition, MAX_ROWS))
                .param("highestBound", bound(Collections.max(shares.values())))
                .param(
                        "bounds",
                        groups.stream()
                                .map(group -> bound(requireNonNull(shares.get(group))))
                                .toArray(UUID[]::new))
                .param(
                        "groups",
                        groups.stream()
                                .map(group -> String.join("\t", group.values()))
                                .toArray(String[]::new))
                .query((RowCallbackHandler) row -> samples.computeIfAbsent(sql.key(row), added -> new ArrayList<>())
                        .add(Sessions.fromRow(row)));
        return samples;
    }

    /** The key that this share of all keys lies below. PostgreSQL compares them as unsigned numbers. */
    private static UUID bound(double share) {
        return new UUID(((long) (share * Long.MAX_VALUE) << 1) | 1, -1);
    }
}
