package dev.headroom.query;

import dev.headroom.database.Rows;
import dev.headroom.http.Refusal;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a page of a list that is newest first has ended: its last row's time, and the key that orders rows of one time.
 */
public record PageCursor(Instant at, UUID key) {
    /** As in {@code 1799082205000_0b1f6c1e-52a7-4c0e-9d57-3f1a2b4c5d6e}. */
    private static final Pattern TEXT =
            Pattern.compile("(?<at>\\d{1,15})_(?<key>\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");

    public static PageCursor parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw Refusal.badRequest("cursor must be the 'next' of an earlier page.");
        }
        return new PageCursor(
                Instant.ofEpochMilli(Long.parseLong(parts.group("at"))), UUID.fromString(parts.group("key")));
    }

    /**
     * The condition for the rows that follow, whose parameters it adds to {@code values}. An index on the time serves
     * it.
     */
    public String rowsAfter(String timeColumn, String keyColumn, Map<String, Object> values) {
        values.put("lastAt", Rows.timestamp(at));
        values.put("lastKey", key);
        return "%s <= :lastAt and (%s < :lastAt or %s < :lastKey)".formatted(timeColumn, timeColumn, keyColumn);
    }

    @Override
    public String toString() {
        return at.toEpochMilli() + "_" + key;
    }
}
