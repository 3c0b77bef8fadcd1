package dev.headroom.perfetto;

import com.carrotsearch.hppc.LongArrayList;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;

/**
 * Helps to read protobuf field by field. Generated classes would make several Java objects for each of a graph's
 * millions, and take most of an analysis's time.
 *
 * <p>A field starts with a tag, which is its number shifted left by three bits and joined with its wire type. So the
 * readers in this package spell a tag as {@code 2 << 3 | BYTES}, with the number that Perfetto's schema gives.
 */
final class Wire {
    static final int NUMBER = WireFormat.WIRETYPE_VARINT;
    static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;

    private Wire() {}

    /** Makes the stream end with the message that comes next. Pass the result to {@code popLimit} afterwards. */
    static int enter(CodedInputStream in) throws IOException {
        return in.pushLimit(in.readRawVarint32());
    }

    /** The message that comes next, as a stream of its own. That is plainer than {@link #enter}, but copies it. */
    static CodedInputStream message(CodedInputStream in) throws IOException {
        return CodedInputStream.newInstance(in.readByteArray());
    }

    /** Appends the numbers of a repeated field, which a writer may pack or give one tag each. */
    static void addNumbers(CodedInputStream in, int tag, LongArrayList numbers) throws IOException {
        if (WireFormat.getTagWireType(tag) == NUMBER) {
            numbers.add(in.readRawVarint64());
            return;
        }
        int outer = enter(in);
        while (!in.isAtEnd()) {
            numbers.add(in.readRawVarint64());
        }
        in.popLimit(outer);
    }
}
