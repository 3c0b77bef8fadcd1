package dev.headroom.hprof;

import java.nio.ByteBuffer;

/** The mapped file, and where things are within its object records. A record's position is that of its object's id. */
public final class HprofBytes {
    public static final byte CLASS = 0x20;
    public static final byte INSTANCE = 0x21;
    public static final byte OBJECT_ARRAY = 0x22;
    public static final byte PRIMITIVE_ARRAY = 0x23;

    static final int TYPE_REFERENCE = 2;
    static final int TYPE_CHAR = 5;
    static final int TYPE_BYTE = 8;
    static final int TYPE_INT = 10;
    static final int TYPE_LONG = 11;

    /** By type code: boolean, char, float, double, byte, short, int and long are 4 to 11. */
    private static final int[] PRIMITIVE_SIZES = {0, 0, 0, 0, 1, 2, 4, 8, 1, 2, 4, 8};

    public final ByteBuffer buffer;
    public final int idSize;
    final boolean android;
    final Dialect dialect;

    /** Of the stack trace's serial number that follows each object's id. */
    private final int serialSize;

    HprofBytes(ByteBuffer buffer, HprofPreamble header, Dialect dialect) {
        this.buffer = buffer;
        this.dialect = dialect;
        idSize = header.idSize();
        android = header.android();
        serialSize = dialect == Dialect.TAILOR ? 0 : 4;
    }

    /** Sign-extended, as Shark reads ids. */
    public long id(int position) {
        return idSize == 4 ? buffer.getInt(position) : buffer.getLong(position);
    }

    public void putId(ByteBuffer target, long id) {
        if (idSize == 4) {
            target.putInt((int) id);
        } else {
            target.putLong(id);
        }
    }

    long unsignedInt(int position) {
        return Integer.toUnsignedLong(buffer.getInt(position));
    }

    /** Zero if there is no such type. */
    public int sizeOf(int type) {
        return type == TYPE_REFERENCE ? idSize : primitiveSize(type);
    }

    static int primitiveSize(int type) {
        return type >= 0 && type < PRIMITIVE_SIZES.length ? PRIMITIVE_SIZES[type] : 0;
    }

    /** The bytes of an instance's or an array's record that come before its fields or elements. */
    public int headerSize(byte tag) {
        return tag == PRIMITIVE_ARRAY ? idSize + serialSize + 5 : 2 * idSize + serialSize + 4;
    }

    /** The bytes of its fields or elements, as the record states them. */
    long contentSize(byte tag, int record) {
        return switch (tag) {
            case INSTANCE -> unsignedInt(record + 2 * idSize + serialSize);
            case OBJECT_ARRAY -> unsignedInt(record + idSize + serialSize) * idSize;
            default -> unsignedInt(record + idSize + serialSize) * primitiveSize(elementType(record));
        };
    }

    /** Whether the file has the bytes that {@link #contentSize} states. */
    boolean hasContent(byte tag, int record) {
        return tag != PRIMITIVE_ARRAY || dialect.keepsContents(elementType(record));
    }

    public long classId(byte tag, int record) {
        return id(record + idSize + serialSize + (tag == INSTANCE ? 0 : 4));
    }

    public int elementType(int primitiveArrayRecord) {
        return buffer.get(primitiveArrayRecord + idSize + serialSize + 4);
    }
}
