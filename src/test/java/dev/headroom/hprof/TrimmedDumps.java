package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.DeflaterOutputStream;

/** Rewrites a simulated dump with ids of four bytes as KOOM or Tailor would have written it. */
public final class TrimmedDumps {
    private static final int ID = 4;

    private final ByteBuffer in;
    private final ByteBuffer out;
    private final boolean tailor;

    /** Whether the objects that now come are among those that KOOM drops. */
    private boolean preloaded;

    private TrimmedDumps(byte[] dump, boolean tailor) {
        in = ByteBuffer.wrap(dump);
        out = ByteBuffer.allocate(dump.length);
        this.tailor = tailor;
    }

    public static byte[] koom(byte[] dump) {
        return new TrimmedDumps(dump, false).rewrite();
    }

    public static byte[] tailor(byte[] dump) {
        return new TrimmedDumps(dump, true).rewrite();
    }

    /** Tailor's own compression, which is zlib. */
    public static byte[] deflated(byte[] content) throws IOException {
        var deflated = new ByteArrayOutputStream();
        try (var stream = new DeflaterOutputStream(deflated)) {
            stream.write(content);
        }
        return deflated.toByteArray();
    }

    private byte[] rewrite() {
        copyUnlessTailored(HprofPreamble.BYTES);
        if (tailor) {
            out.put(HprofPreamble.TAILOR.getBytes(US_ASCII));
        }
        while (in.hasRemaining()) {
            record();
        }
        byte[] trimmed = new byte[out.position()];
        out.get(0, trimmed);
        return trimmed;
    }

    private void record() {
        byte tag = in.get();
        int length = in.getInt(in.position() + 4);
        int end = in.position() + 8 + length;
        out.put(tag == 0x0c ? 0x1c : tag);
        copyUnlessTailored(8);
        int lengthAt = out.position() - 4;
        if (tag == 0x01 && tailor) {
            out.putChar((char) length);
        } else if (tag == 0x02) {
            copyUnlessTailored(4);
            copy(ID);
            copyUnlessTailored(4);
        } else if (tag == 0x0c) {
            while (in.position() < end) {
                length -= heapRecord();
            }
            if (!tailor) {
                out.putInt(lengthAt, length);
            }
        }
        copy(end - in.position());
    }

    /** Returns the bytes that KOOM takes off the segment's length. */
    private int heapRecord() {
        int start = in.position();
        int written = out.position();
        int tag = in.get(copy(1)) & 0xff;
        boolean object = tag > HprofBytes.CLASS && tag <= HprofBytes.PRIMITIVE_ARRAY;
        if (tag == 0xfe) {
            preloaded = in.getInt(copy(4 + ID)) != 'A';
        } else if (tag == HprofBytes.CLASS) {
            classRecord();
        } else if (object) {
            objectRecord(tag);
        } else {
            copy(RootRecord.of(tag).ids() * ID);
            copyUnlessTailored(RootRecord.of(tag).ints() * 4);
        }
        if (!tailor && preloaded && (object || tag == 0xfe)) {
            out.position(written);
            return in.position() - start;
        }
        return 0;
    }

    private void objectRecord(int tag) {
        copy(ID);
        copyUnlessTailored(4);
        if (tag == HprofBytes.INSTANCE) {
            copy(in.getInt(copy(ID + 4) + ID));
        } else if (tag == HprofBytes.OBJECT_ARRAY) {
            copy(in.getInt(copy(4 + ID)) * ID);
        } else {
            int length = in.getInt(copy(4));
            int type = in.get(copy(1));
            int size = length * HprofBytes.primitiveSize(type);
            if (tailor && type != HprofBytes.TYPE_BYTE && type != HprofBytes.TYPE_CHAR) {
                copy(size);
            } else {
                in.position(in.position() + size);
            }
        }
    }

    private void classRecord() {
        copy(ID);
        copyUnlessTailored(4);
        copy(4 * ID);
        copyUnlessTailored(2 * ID + 2);
        // The lower half of the instances' size, and an empty table of constants.
        copy(2 + 2);
        for (int statics = in.getChar(copy(2)); statics > 0; statics--) {
            int type = in.get(copy(ID + 1) + ID);
            copy(type == HprofBytes.TYPE_REFERENCE ? ID : HprofBytes.primitiveSize(type));
        }
        copy(in.getChar(copy(2)) * (ID + 1));
    }

    /** Returns where the bytes were. */
    private int copy(int count) {
        int start = in.position();
        out.put(in.slice(start, count));
        in.position(start + count);
        return start;
    }

    private void copyUnlessTailored(int count) {
        if (tailor) {
            in.position(in.position() + count);
        } else {
            copy(count);
        }
    }
}
