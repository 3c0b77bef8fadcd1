package dev.headroom.logcat;

import static dev.headroom.logcat.LogLine.UNKNOWN;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.text.TextFile;
import dev.headroom.text.UnreadableTextException;
import java.io.IOException;
import java.io.Reader;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Streams the JSON document that Android Studio saves as a {@code .logcat} file. */
final class StudioExport {
    private static final Pattern START = Pattern.compile("\\s*+\\{\\s*+\"");
    private static final Set<String> FIELDS =
            Set.of("pid", "tid", "tag", "applicationId", "processName", "seconds", "nanos", "message");
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(2 << 20)
                    .maxNameLength(256)
                    .build())
            .build();

    /** As far as a date in any other log format goes. */
    private static final long LAST_SECOND =
            Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

    private StudioExport() {}

    static boolean startsWith(String head) {
        return START.matcher(head).lookingAt()
                && (head.contains("\"metadata\"")
                        || head.contains("\"logcatMessages\"")
                        || head.contains("\"header\""));
    }

    /** Returns the number of lines in the messages. */
    static long read(Reader reader, LogClock clock, Consumer<LogLine> sink) throws IOException {
        long lines = 0;
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), reader)) {
            json.nextToken();
            while (json.nextToken() == JsonToken.PROPERTY_NAME) {
                boolean messages = json.currentName().equals("logcatMessages");
                if (json.nextToken() == JsonToken.START_ARRAY && messages) {
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        lines += message(fields(json), clock, sink);
                    }
                } else {
                    json.skipChildren();
                }
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException | NumberFormatException | ArithmeticException e) {
            String cause = e instanceof JacksonException jackson ? jackson.getOriginalMessage() : e.getMessage();
            throw new UnreadableTextException(
                    "The Android Studio export is cut off or damaged after " + lines + " log lines: " + cause);
        }
        return lines;
    }

    /** The wanted values of one message, at whatever depth. */
    private static Map<String, String> fields(JsonParser json) {
        Map<String, String> fields = new HashMap<>();
        for (int depth = json.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
            JsonToken token = json.nextToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (token.isScalarValue()
                    && token != JsonToken.VALUE_NULL
                    && FIELDS.contains(requireNonNullElse(json.currentName(), ""))) {
                fields.put(json.currentName(), json.getString());
            }
        }
        return fields;
    }

    private static long message(Map<String, String> fields, LogClock clock, Consumer<LogLine> sink) {
        clock.nextLine();
        // Dividers such as "beginning of main" are saved as messages of 1970.
        if (number(fields, "seconds", 0) > 0) {
            clock.set(epochMillis(number(fields, "seconds", 0), number(fields, "nanos", 0)));
        }
        String name = LogFormats.processName(fields.get("processName"));
        var writer = new LogLine.Writer(
                Math.toIntExact(number(fields, "pid", UNKNOWN)),
                Math.toIntExact(number(fields, "tid", UNKNOWN)),
                cut(fields.getOrDefault("tag", "")),
                name != null ? name : LogFormats.processName(fields.get("applicationId")));
        List<String> lines = fields.getOrDefault("message", "").lines().toList();
        lines.forEach(line -> sink.accept(new LogLine(clock.at(), clock.timed(), writer, cut(line))));
        return Math.max(1, lines.size());
    }

    private static long epochMillis(long seconds, long nanos) {
        if (seconds > LAST_SECOND || nanos < 0 || nanos > 999_999_999) {
            throw new UnreadableTextException(
                    "The Android Studio export has a time out of range: %d seconds and %d nanos"
                            .formatted(seconds, nanos));
        }
        return seconds * 1000 + nanos / 1_000_000;
    }

    private static String cut(String text) {
        return text.substring(0, Math.min(text.length(), TextFile.MAX_LINE));
    }

    private static long number(Map<String, String> fields, String name, long otherwise) {
        String value = fields.get(name);
        return value == null ? otherwise : Long.parseLong(value);
    }
}
