package dev.headroom.ingest.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.UnsafeByteOperations;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.ingest.json.BatchJson;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * Rewrites OTLP's JSON as protobuf, so that one reader serves both. Protobuf's own JSON parser won't do: it reads
 * OTLP's hex ids as base64, and builds the whole request as a tree first.
 */
final class OtlpJson {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(100)
                    .maxNameLength(BatchJson.MAX_FIELD_NAME)
                    .build())
            .build();
    private static final Map<Descriptor, Map<String, FieldDescriptor>> FIELDS = new ConcurrentHashMap<>();

    private OtlpJson() {}

    static ByteString toProtobuf(byte[] body, int size) {
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), body, 0, size)) {
            json.nextToken();
            byte[] request = message(json, ExportLogsServiceRequest.getDescriptor());
            if (json.nextToken() != null) {
                throw Refusal.badRequest("More follows the request's JSON object. Send one a request.");
            }
            return UnsafeByteOperations.unsafeWrap(request);
        } catch (JacksonException e) {
            throw Refusal.badRequest("The body is not valid JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The number, also where it is written as in {@code 2.5E8}. Null if it is none, or no long holds it. */
    static @Nullable Long wholeNumber(String text) {
        try {
            return text.length() > 40 ? null : new BigDecimal(text.strip()).longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            return null;
        }
    }

    private static byte[] message(JsonParser json, Descriptor type) throws IOException {
        if (!json.hasToken(JsonToken.START_OBJECT)) {
            throw wrong(json, "an object");
        }
        Map<String, FieldDescriptor> fields = FIELDS.computeIfAbsent(type, OtlpJson::fieldsByName);
        var bytes = new ByteArrayOutputStream();
        var out = CodedOutputStream.newInstance(bytes, 32);
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            FieldDescriptor field = fields.get(name);
            if (json.nextToken() == JsonToken.VALUE_NULL || field == null) {
                json.skipChildren();
            } else if (!field.isRepeated()) {
                write(json, field, out);
            } else if (json.hasToken(JsonToken.START_ARRAY)) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    write(json, field, out);
                }
            } else {
                throw wrong(json, "an array");
            }
        }
        out.flush();
        return bytes.toByteArray();
    }

    /** Senders must use the first spelling. One that uses the second would otherwise lose all, and hear of success. */
    private static Map<String, FieldDescriptor> fieldsByName(Descriptor type) {
        Map<String, FieldDescriptor> fields = new HashMap<>();
        for (FieldDescriptor field : type.getFields()) {
            fields.put(field.getJsonName(), field);
            fields.put(field.getName(), field);
        }
        return fields;
    }

    private static void write(JsonParser json, FieldDescriptor field, CodedOutputStream out) throws IOException {
        int number = field.getNumber();
        if (field.getType() == FieldDescriptor.Type.MESSAGE) {
            out.writeByteArray(number, message(json, field.getMessageType()));
            return;
        }
        if (json.currentToken().isStructStart()) {
            throw wrong(json, "a single value");
        }
        String text = json.getString();
        boolean isId = field.getName().endsWith("_id");
        try {
            switch (field.getType()) {
                case STRING -> out.writeByteArray(number, text.getBytes(UTF_8));
                case BYTES ->
                    out.writeByteArray(
                            number,
                            isId
                                    ? HexFormat.of().parseHex(text)
                                    : Base64.getDecoder()
                                            .decode(text.replace('-', '+').replace('_', '/')));
                case BOOL -> out.writeBool(number, json.getBooleanValue());
                case DOUBLE -> out.writeDouble(number, Double.parseDouble(text));
                case FIXED64 -> out.writeFixed64(number, integer(json));
                case FIXED32 -> out.writeFixed32(number, (int) integer(json));
                case ENUM -> {
                    EnumValueDescriptor named = field.getEnumType().findValueByName(text);
                    out.writeInt64(number, named != null ? named.getNumber() : integer(json));
                }
                default -> out.writeInt64(number, integer(json));
            }
        } catch (IllegalArgumentException e) {
            throw wrong(
                    json, isId ? "hex digits" : field.getType() == FieldDescriptor.Type.BYTES ? "base64" : "a number");
        }
    }

    /** A time can be past the largest long. */
    private static long integer(JsonParser json) {
        Long number = wholeNumber(json.getString());
        return number != null ? number : Long.parseUnsignedLong(json.getString());
    }

    private static Refusal wrong(JsonParser json, String expected) {
        String place = Text.clipped(json.streamReadContext().pathAsPointer().toString(), 200);
        return Refusal.badRequest((place.isEmpty() ? "The body" : place) + " must be " + expected + ".");
    }
}
