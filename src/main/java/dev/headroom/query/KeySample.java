package dev.headroom.query;

import java.util.Collections;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Conditions that keep a random share of the rows of sessions called {@code s}. A share runs from 0 to 1.
 *
 * <p>A session's key is a hash. So the sessions whose keys lie in the lowest tenth of all keys are a random tenth, an
 * index finds them, and the same question gets the same sample each time. The bounds are spelt out in the statement,
 * since the best plan depends on them.
 */
final class KeySample {
    private KeySample() {}

    static String of(double share) {
        return share >= 1 ? "true" : "s.key <= '" + bound(share) + "'";
    }

    /** With a share for each value of an expression, and none of the sessions that have another value. */
    static String byValue(SessionSql sql, String expression, Map<String, Double> shares) {
        String bounds =
                shares.values().stream().map(share -> bound(share).toString()).collect(Collectors.joining(","));
        // The highest bound is for the index, and each value's own is looked up by its position.
        return "%s and s.key <= ('{%s}'::uuid[])[array_position(%s::text[], %s)]"
                .formatted(
                        of(Collections.max(shares.values())),
                        bounds,
                        sql.bind(shares.keySet().toArray(String[]::new)),
                        expression);
    }

    /** The key that this share of all keys lies below. PostgreSQL compares them as unsigned numbers. */
    private static UUID bound(double share) {
        return new UUID(((long) (share * Long.MAX_VALUE) << 1) | 1, -1);
    }
}
