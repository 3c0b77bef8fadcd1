package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;
import static dev.headroom.perfetto.Wire.NUMBER;

import com.carrotsearch.hppc.LongArrayList;
import com.google.protobuf.CodedInputStream;
import dev.headroom.heap.Heap;
import java.io.IOException;

/**
 * An object as the graph states it. One record is filled again for each, in the graph's order, since an object's id
 * and area can be given relative to the one before.
 */
final class ObjectRecord {
    static final long ABSENT = -1;

    private static final int ID = 1 << 3 | NUMBER;
    private static final int ID_DELTA = 7 << 3 | NUMBER;

    long id;
    long typeId;

    /** 0 where it is the type's. */
    long bytes;

    Heap.Area area = Heap.Area.APP;

    /** Added to each of the references that is not 0, which stands for null. */
    long referenceBase;

    final LongArrayList references = new LongArrayList();

    /** One for each reference, or none where the type's layout applies. */
    final LongArrayList fieldIds = new LongArrayList();

    /** Whole ids, which take no base. */
    final LongArrayList runtimeReferences = new LongArrayList();

    long registeredBytes;
    long bitmapWidth;
    long bitmapHeight;

    /** Reads no more than the next object's id. */
    void readId(CodedInputStream in) throws IOException {
        int outer = Wire.enter(in);
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (tag) {
                case ID -> id = in.readUInt64();
                case ID_DELTA -> id += in.readUInt64();
                default -> in.skipField(tag);
            }
        }
        in.popLimit(outer);
    }

    void read(CodedInputStream in) throws IOException {
        typeId = 0;
        bytes = 0;
        referenceBase = 0;
        references.elementsCount = 0;
        fieldIds.elementsCount = 0;
        runtimeReferences.elementsCount = 0;
        registeredBytes = ABSENT;
        bitmapWidth = ABSENT;
        bitmapHeight = ABSENT;
        int outer = Wire.enter(in);
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (tag) {
                case ID -> id = in.readUInt64();
                case ID_DELTA -> id += in.readUInt64();
                case 2 << 3 | NUMBER -> typeId = in.readUInt64();
                case 3 << 3 | NUMBER -> bytes = in.readUInt64();
                case 4 << 3 | NUMBER, 4 << 3 | BYTES -> Wire.addNumbers(in, tag, fieldIds);
                case 5 << 3 | NUMBER, 5 << 3 | BYTES -> Wire.addNumbers(in, tag, references);
                case 6 << 3 | NUMBER -> referenceBase = in.readUInt64();
                // The lowest bit says whether the memory came from malloc.
                case 8 << 3 | NUMBER -> registeredBytes = in.readInt64() & ~1L;
                case 9 << 3 | NUMBER -> area = areaOf(in.readEnum());
                case 10 << 3 | NUMBER, 10 << 3 | BYTES -> Wire.addNumbers(in, tag, runtimeReferences);
                case 13 << 3 | NUMBER -> bitmapWidth = in.readInt32();
                case 14 << 3 | NUMBER -> bitmapHeight = in.readInt32();
                default -> in.skipField(tag);
            }
        }
        in.popLimit(outer);
    }

    private static Heap.Area areaOf(int heapType) {
        return switch (heapType) {
            case 2 -> Heap.Area.ZYGOTE;
            case 3 -> Heap.Area.IMAGE;
            default -> Heap.Area.APP;
        };
    }
}
