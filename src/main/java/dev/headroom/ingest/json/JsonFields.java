package dev.headroom.ingest.json;

import dev.headroom.http.Text;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.Rejection;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.JsonTokenId;
import tools.jackson.core.TokenStreamContext;

/**
 * Walks a JSON object's fields and reads each as the type that it should be. A bad value throws {@link BadEvent}, and
 * leaves the parser where {@link #leave} can skip the rest of the event. JSON's null reads as missing.
 */
public final class JsonFields {
    /** A pebibyte, or 35 years in microseconds. */
    private static final long MAX_AMOUNT = 1L << 50;
    /** The end of the year 9999. */
    private static final long MAX_TIME = 253_402_300_799_999L;

    private static final String TIME = "whole epoch milliseconds, or ISO 8601 with a zone, as in 2027-01-02T15:00:00Z";

    private static final int MAX_IGNORED = 20;

    private final JsonParser json;
    private final Set<String> ignored = new LinkedHashSet<>();
    private String field = "";

    JsonFields(JsonParser json) {
        this.json = json;
    }

    /** Whether the current value is an object, and not null. */
    boolean isObject(String what) {
        if (!json.hasToken(JsonToken.START_OBJECT) && !isNull()) {
            throw BadEvent.invalid(what + " must be an object.");
        }
        return !isNull();
    }

    boolean startsObject() {
        return json.hasToken(JsonToken.START_OBJECT);
    }

    boolean isArray() {
        if (!json.hasToken(JsonToken.START_ARRAY) && !isNull()) {
            throw BadEvent.invalid(field + " must be an array.");
        }
        return !isNull();
    }

    boolean nextElement() {
        return json.nextToken() != JsonToken.END_ARRAY;
    }

    /** Moves to the next field's value, or returns false at the object's end. */
    boolean nextField() {
        String name = json.nextName();
        if (name == null) {
            return false;
        }
        field = name;
        json.nextToken();
        return true;
    }

    String field() {
        return field;
    }

    /** Passes over a field that Headroom does not know, and notes it: it may be a misspelt one. */
    void skip() {
        if (ignored.size() < MAX_IGNORED) {
            ignored.add(path());
        }
        json.skipChildren();
    }

    /** The first of the skipped fields, each once, as in {@code heapSnapshots[].usedMb}. */
    List<String> ignored() {
        return List.copyOf(ignored);
    }

    private String path() {
        TokenStreamContext context = json.streamReadContext();
        var path = new StringBuilder();
        // At the start of an object or array, the parser is already inside it.
        for (var outer = json.currentToken().isStructStart() ? context.getParent() : context;
                !outer.inRoot();
                outer = outer.getParent()) {
            path.insert(0, outer.inArray() ? "[]" : "." + outer.currentName());
        }
        return path.substring(1);
    }

    int depth() {
        return json.streamReadContext().getNestingDepth();
    }

    /** Skips on until the parser is back at a depth. */
    void leave(int depth) {
        while (depth() > depth) {
            json.nextToken();
        }
    }

    /** A size, count or duration. */
    @Nullable
    Long amount() {
        return amount(MAX_AMOUNT);
    }

    @Nullable
    Long amount(long max) {
        return isNull() ? null : number(0, max);
    }

    @Nullable
    Integer integer() {
        return isNull() ? null : (int) number(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    @Nullable
    Long time() {
        if (isNull()) {
            return null;
        }
        if (json.hasToken(JsonToken.VALUE_STRING) && json.getString().indexOf('-') > 0) {
            try {
                return inRange(
                        OffsetDateTime.parse(json.getString()).toInstant().toEpochMilli(), -MAX_TIME, MAX_TIME);
            } catch (DateTimeException | ArithmeticException e) {
                throw wrong(TIME);
            }
        }
        // Any clock, however wrong, is a clock. Admission decides what becomes of the event.
        return Math.max(-MAX_TIME, Math.min(number(Long.MIN_VALUE, Long.MAX_VALUE, TIME), MAX_TIME));
    }

    @Nullable
    Boolean flag() {
        return switch (json.currentTokenId()) {
            case JsonTokenId.ID_NULL -> null;
            case JsonTokenId.ID_TRUE -> true;
            case JsonTokenId.ID_FALSE -> false;
            default -> throw wrong("true or false");
        };
    }

    /** An id, version, screen or the like. A blank one is missing. */
    @Nullable
    String name() {
        String text = text(Text.MAX_NAME);
        return text == null || text.isBlank() ? null : Text.name(text);
    }

    @Nullable
    String text(int maxLength) {
        String text = clipped(maxLength + 1);
        if (text != null && text.length() > maxLength) {
            throw new BadEvent(Rejection.Kind.TOO_LONG, field + " is over " + maxLength + " characters.");
        }
        return text;
    }

    /** Text that is cut to a length, for where rejecting the event would lose a death. */
    @Nullable
    String clipped(int maxLength) {
        if (isNull()) {
            return null;
        }
        if (json.currentToken().isStructStart()) {
            throw wrong("a string");
        }
        return Text.clipped(json.getString(), maxLength);
    }

    private boolean isNull() {
        return json.hasToken(JsonToken.VALUE_NULL);
    }

    private long number(long min, long max) {
        return number(min, max, "a whole number");
    }

    private long number(long min, long max, String expected) {
        if (json.hasToken(JsonToken.VALUE_NUMBER_INT) && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return inRange(json.getLongValue(), min, max);
        }
        // Some JSON libraries quote 64-bit numbers, and others write them as 2.5E8.
        String text = json.getString();
        double value = text.length() < 40 && text.matches("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?")
                ? Double.parseDouble(text)
                : Double.NaN;
        if (value != Math.rint(value)) {
            throw wrong(expected);
        }
        return inRange((long) value, min, max);
    }

    private long inRange(long value, long min, long max) {
        if (value < min || value > max) {
            throw wrong("from " + min + " to " + max);
        }
        return value;
    }

    private BadEvent wrong(String expected) {
        String found = json.currentToken().isStructStart()
                ? "an object or array"
                : "'" + Text.clipped(json.getString(), 40) + "'";
        return BadEvent.invalid(field + " must be " + expected + ", not " + found + ".");
    }
}
