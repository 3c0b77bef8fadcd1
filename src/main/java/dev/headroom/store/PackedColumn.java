package dev.headroom.store;

import org.jspecify.annotations.Nullable;

/**
 * One field of a batch's events, as bytes. Values are big-endian and as wide as the largest needs. Each is stored plus
 * one, so that zero can mean missing. The SQL function {@code cell()} reads the same format.
 */
final class PackedColumn {
    static final long MISSING = -1;

    private PackedColumn() {}

    /** Null where every value is missing. */
    static byte @Nullable [] pack(long[] values) {
        long bits = 0;
        for (long value : values) {
            bits |= value + 1;
        }
        if (bits == 0) {
            return null;
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(bits) / 8;
        byte[] packed = new byte[width * values.length];
        int position = 0;
        for (long value : values) {
            for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
                packed[position++] = (byte) ((value + 1) >>> shift);
            }
        }
        return packed;
    }

    static @Nullable Long get(byte @Nullable [] packed, int count, int index) {
        if (packed == null) {
            return null;
        }
        int width = packed.length / count;
        long stored = 0;
        for (int i = index * width; i < (index + 1) * width; i++) {
            stored = (stored << 8) | (packed[i] & 0xff);
        }
        return stored == 0 ? null : stored - 1;
    }
}
