package dev.headroom.store;

/** Unsigned numbers of any width up to 64 bits, one after another, with the most significant bit first. */
final class Bits {
    /** The bits that it takes to say a width. */
    static final int WIDTH_BITS = 6;

    private Bits() {}

    static int widthOf(long number) {
        return Long.SIZE - Long.numberOfLeadingZeros(number);
    }

    static final class Writer {
        private final byte[] bytes;
        private int size;

        /** Its lowest {@code pendingBits} are still to be written. Between calls they are fewer than a byte. */
        private long pending;

        private int pendingBits;

        Writer(int bits) {
            bytes = new byte[(bits + Byte.SIZE - 1) / Byte.SIZE];
        }

        void write(long number, int width) {
            if (width > Long.SIZE - Byte.SIZE) {
                write(number >>> Integer.SIZE, width - Integer.SIZE);
                write(Integer.toUnsignedLong((int) number), Integer.SIZE);
                return;
            }
            pending = pending << width | number;
            for (pendingBits += width; pendingBits >= Byte.SIZE; ) {
                pendingBits -= Byte.SIZE;
                bytes[size++] = (byte) (pending >>> pendingBits);
            }
        }

        void writeWithWidth(long number) {
            write(widthOf(number), WIDTH_BITS);
            write(number, widthOf(number));
        }

        byte[] finish() {
            write(0, (Byte.SIZE - pendingBits) % Byte.SIZE);
            return bytes;
        }
    }

    static final class Reader {
        private final byte[] bytes;
        private int next;

        /** Its lowest {@code pendingBits} are still to be read. */
        private long pending;

        private int pendingBits;

        Reader(byte[] bytes) {
            this.bytes = bytes;
        }

        long read(int width) {
            if (width > Long.SIZE - Byte.SIZE) {
                return read(width - Integer.SIZE) << Integer.SIZE | read(Integer.SIZE);
            }
            for (; pendingBits < width; pendingBits += Byte.SIZE) {
                pending = pending << Byte.SIZE | Byte.toUnsignedLong(bytes[next++]);
            }
            pendingBits -= width;
            return pending >>> pendingBits & ((1L << width) - 1);
        }

        long readWithWidth() {
            return read((int) read(WIDTH_BITS));
        }
    }
}
