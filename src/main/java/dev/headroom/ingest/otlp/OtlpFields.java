package dev.headroom.ingest.otlp;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.headroom.http.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.MurmurHash3;

/** Walks a protobuf message's fields, and copies none. */
final class OtlpFields {
    private final CodedInputStream in;
    private int number;
    private long bits;
    private ByteString bytes = ByteString.EMPTY;

    OtlpFields(ByteString message) {
        in = message.newCodedInput();
        in.enableAliasing(true);
    }

    /** Passes on each value of a repeated message field. */
    static void each(ByteString message, int number, Consumer<ByteString> action) {
        for (var field = new OtlpFields(message); field.next(); ) {
            if (field.number == number) {
                action.accept(field.bytes);
            }
        }
    }

    static long hash(byte[] value, int seed) {
        return MurmurHash3.hash128x64(value, 0, value.length, seed)[0];
    }

    /** Moves to the next field, or returns false at the message's end. */
    boolean next() {
        try {
            int tag = in.readTag();
            if (tag == 0) {
                return false;
            }
            number = WireFormat.getTagFieldNumber(tag);
            bits = 0;
            bytes = ByteString.EMPTY;
            switch (WireFormat.getTagWireType(tag)) {
                case WireFormat.WIRETYPE_VARINT -> bits = in.readUInt64();
                case WireFormat.WIRETYPE_FIXED64 -> bits = in.readFixed64();
                case WireFormat.WIRETYPE_FIXED32 -> bits = in.readFixed32();
                case WireFormat.WIRETYPE_LENGTH_DELIMITED -> bytes = in.readBytes();
                default -> throw new IOException("It has a field of a type that OTLP does not use.");
            }
            return true;
        } catch (IOException e) {
            throw Refusal.badRequest("The body is not an ExportLogsServiceRequest in protobuf. " + e.getMessage());
        }
    }

    int number() {
        return number;
    }

    /** A numeric field's value. */
    long bits() {
        return bits;
    }

    /** A string's or message's value. */
    ByteString bytes() {
        return bytes;
    }

    /** Zero for a default value, which a sender may as well leave out. */
    long hash() {
        if (bits != 0) {
            return hash(ByteBuffer.allocate(Long.BYTES).putLong(bits).array(), number);
        }
        return bytes.isEmpty() ? 0 : hash(bytes.toByteArray(), number);
    }
}
