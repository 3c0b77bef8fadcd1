package dev.headroom.shark;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.headroom.heap.Heap;
import dev.headroom.hprof.HprofBytes;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.hprof.HprofHeap;
import java.nio.ByteBuffer;
import okio.Buffer;
import okio.BufferedSource;
import shark.PrimitiveType;
import shark.RandomAccessSource;

/** Serves Shark the records that it asks for. Shark fails on a reference to a missing object, so those are mended. */
final class SharkRecords implements RandomAccessSource {
    /** No record starts within the file's header. */
    static final int BLANK_POSITION = 1;

    /** An empty byte array that is not in the dump. It stands in for missing objects, and for dead ends. */
    final long blankId;

    private final HprofHeap heap;
    private final HprofBytes bytes;
    private final IntLongHashMap redirected = new IntLongHashMap();

    SharkRecords(HprofHeap heap) {
        this.heap = heap;
        bytes = heap.bytes;
        blankId = bytes.idSize == Long.BYTES ? Long.MAX_VALUE : Integer.MAX_VALUE;
    }

    /** Makes the reference at this place in the file read as another id. */
    void redirect(int position, long id) {
        redirected.put(position, id);
    }

    /** A missing object must not read as null here: a Fragment with a null manager counts as leaking. */
    long fieldValue(int position) {
        return idAt(position, blankId);
    }

    @Override
    public long read(Buffer sink, long position, long byteCount) {
        ByteBuffer record = ByteBuffer.allocate((int) byteCount);
        if (position == BLANK_POSITION) {
            bytes.putId(record, blankId);
            record.putInt(0).putInt(0).put((byte) PrimitiveType.BYTE.getHprofType());
        } else {
            bytes.buffer.get((int) position, record.array());
            mend(record, (int) position);
        }
        sink.write(record.array());
        return byteCount;
    }

    private void mend(ByteBuffer record, int position) {
        byte tag = bytes.buffer.get(position - 1);
        int start = bytes.headerSize(tag);
        if (tag == HprofBytes.INSTANCE) {
            for (Field field : heap.type(heap.referenceAt(position)).fields()) {
                if (field.isReference()) {
                    int offset = start + field.offset();
                    bytes.putId(record.position(offset), fieldValue(position + offset));
                }
            }
        } else if (tag == HprofBytes.OBJECT_ARRAY) {
            for (int offset = start; offset < record.limit(); offset += bytes.idSize) {
                bytes.putId(record.position(offset), idAt(position + offset, 0));
            }
        }
    }

    private long idAt(int position, long ifMissing) {
        long id = redirected.getOrDefault(position, bytes.id(position));
        return id != 0 && heap.find(id) == Heap.NONE ? ifMissing : id;
    }

    @Override
    public BufferedSource asStreamingSource() {
        throw new UnsupportedOperationException("Shark streams a dump only to index it");
    }

    @Override
    public void close() {}
}
