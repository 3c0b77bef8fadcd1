package dev.headroom.query;

import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Random samples of the sessions that started in a query's window. */
public final class SampledSessions {
    /** The shares come from rollups. Should those lag far behind the rows, the sample still has an end. */
    private static final int MAX_ROWS = 10_000;

    // The keys are chosen apart, since the index of the dead can do that without visiting the rows that it turns down.
    private static final String SAMPLE = """
            select s.*, %s from sessions s
            where s.key in (select s.key from sessions s where %s and %s and %s limit %d)""";

    private SampledSessions() {}

    /** Each group's share of its sessions, from 0 to 1. */
    public static Map<GroupKey, List<StoredSession>> ofAll(SessionSql sql, Map<GroupKey, Double> shares) {
        return draw(sql, "true", shares);
    }

    /** The same, of the sessions that had a fatal OOM or were killed for memory. */
    public static Map<GroupKey, List<StoredSession>> ofDead(SessionSql sql, Map<GroupKey, Double> shares) {
        return draw(sql, SessionSql.DIED, shares);
    }

    private static Map<GroupKey, List<StoredSession>> draw(
            SessionSql sql, String condition, Map<GroupKey, Double> shares) {
        Map<GroupKey, List<StoredSession>> samples = new HashMap<>();
        if (shares.isEmpty()) {
            return samples;
        }
        Map<String, Double> byValues = new HashMap<>();
        shares.forEach((group, share) -> byValues.put(String.join("\t", group.values()), share));
        String sampled = KeySample.byValue(sql, sql.groupValues(), byValues);
        sql.statement(SAMPLE.formatted(
                        sql.group("s.started_at"), sql.where("s.started_at"), condition, sampled, MAX_ROWS))
                .query((RowCallbackHandler) row -> samples.computeIfAbsent(sql.key(row), added -> new ArrayList<>())
                        .add(Sessions.fromRow(row)));
        return samples;
    }
}
