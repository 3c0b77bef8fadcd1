package dev.headroom.ingest.otlp;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.headroom.http.Body;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.Rejection;
import dev.headroom.ingest.SharedFields;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A record's or resource's attributes, each decoded when it is asked for. A bad value throws {@link BadEvent}. */
final class OtlpAttributes {
    /** Eight times the limit that OpenTelemetry's SDKs keep to by default. */
    static final int MAX_COUNT = 1024;

    private static final String SESSION_ATTRIBUTE = "headroom.attribute.";

    private final Map<String, ByteString> values = new HashMap<>();
    /** A resource's are asked for by each of its records. */
    private final Map<String, Optional<String>> texts = new HashMap<>();

    void add(ByteString keyValue) {
        String key = "";
        ByteString value = ByteString.EMPTY;
        for (var field = new OtlpFields(keyValue); field.next(); ) {
            switch (field.number()) {
                case KeyValue.KEY_FIELD_NUMBER -> key = field.bytes().toStringUtf8();
                case KeyValue.VALUE_FIELD_NUMBER -> value = field.bytes();
                default -> {}
            }
        }
        values.put(key, value);
        if (values.size() > MAX_COUNT) {
            throw Refusal.tooLarge("A record or resource has at most " + MAX_COUNT + " attributes.");
        }
    }

    long hash() {
        long sum = 0;
        for (Map.Entry<String, ByteString> attribute : values.entrySet()) {
            sum += OtlpFields.hash(
                    attribute.getValue().toByteArray(), attribute.getKey().hashCode());
        }
        return sum;
    }

    /** A string, number or flag, as text. Anything else is missing, and so is a blank. */
    @Nullable
    String text(String key) {
        ByteString value = values.get(key);
        return value == null
                ? null
                : texts.computeIfAbsent(key, added -> decode(value)).orElse(null);
    }

    /** Those named {@code headroom.attribute.KEY}, by their keys. */
    Map<String, String> sessionAttributes(Consumer<BadEvent> rejections) {
        Map<String, String> attributes = new LinkedHashMap<>();
        values.keySet().stream()
                .filter(key -> key.startsWith(SESSION_ATTRIBUTE))
                .sorted()
                .forEach(key -> {
                    try {
                        SharedFields.addAttribute(attributes, key.substring(SESSION_ATTRIBUTE.length()), text(key));
                    } catch (BadEvent e) {
                        rejections.accept(e);
                    }
                });
        return attributes;
    }

    /** The first of these that is there, cut to a name's length. */
    @Nullable
    String name(String... keys) {
        for (String key : keys) {
            String text = text(key);
            if (text != null) {
                return Text.clippedName(text);
            }
        }
        return null;
    }

    /** A name that must not be cut, since two could become one. */
    @Nullable
    String id(String key) {
        if (requireNonNullElse(text(key), "").length() > Text.MAX_NAME) {
            throw new BadEvent(Rejection.Kind.TOO_LONG, key + " is over " + Text.MAX_NAME + " characters.");
        }
        return name(key);
    }

    @Nullable
    Boolean flag(String key) {
        String text = text(key);
        if (text != null && !text.equals("true") && !text.equals("false")) {
            throw wrong(key, "true or false", text);
        }
        return text == null ? null : Boolean.valueOf(text);
    }

    /** A size, count or duration. */
    @Nullable
    Long amount(String key) {
        return number(key, 1L << 50);
    }

    /** An amount that is summed over whole fleets. */
    @Nullable
    Long counter(String key) {
        return number(key, 1L << 40);
    }

    /** Also from a string, which is all that OTEL_RESOURCE_ATTRIBUTES can give. */
    @Nullable
    Long number(String key, long max) {
        String text = text(key);
        Long number = text == null ? null : OtlpJson.wholeNumber(text);
        if (text != null && (number == null || number < 0 || number > max)) {
            throw wrong(key, "a whole number from 0 to " + max, text);
        }
        return number;
    }

    private static Optional<String> decode(ByteString anyValue) {
        String text = "";
        for (var field = new OtlpFields(anyValue); field.next(); ) {
            text = switch (field.number()) {
                case AnyValue.STRING_VALUE_FIELD_NUMBER -> field.bytes().toStringUtf8();
                case AnyValue.BOOL_VALUE_FIELD_NUMBER -> String.valueOf(field.bits() != 0);
                case AnyValue.INT_VALUE_FIELD_NUMBER -> String.valueOf(field.bits());
                case AnyValue.DOUBLE_VALUE_FIELD_NUMBER -> String.valueOf(Double.longBitsToDouble(field.bits()));
                default -> text;
            };
        }
        return text.isBlank() ? Optional.empty() : Optional.of(Text.clipped(text, Body.MAX_BYTES));
    }

    private static BadEvent wrong(String key, String expected, String found) {
        return BadEvent.invalid(key + " must be " + expected + ", not '" + Text.clipped(found, 40) + "'.");
    }
}
