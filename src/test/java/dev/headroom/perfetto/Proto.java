package dev.headroom.perfetto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Writes one protobuf message, field by field. */
final class Proto {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    Proto number(int field, long value) {
        return varint((long) field << 3).varint(value);
    }

    Proto bytes(int field, byte[] value) {
        varint((long) field << 3 | 2).varint(value.length).out.writeBytes(value);
        return this;
    }

    Proto text(int field, String value) {
        return bytes(field, value.getBytes(UTF_8));
    }

    Proto message(int field, Proto value) {
        return bytes(field, value.toBytes());
    }

    Proto numbers(int field, long[] values, boolean packed) {
        var list = new Proto();
        for (long value : values) {
            if (packed) {
                list.varint(value);
            } else {
                number(field, value);
            }
        }
        return list.size() == 0 ? this : message(field, list);
    }

    int size() {
        return out.size();
    }

    byte[] toBytes() {
        return out.toByteArray();
    }

    private Proto varint(long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            out.write((int) (rest & 0x7f) | 0x80);
        }
        out.write((int) rest);
        return this;
    }
}
