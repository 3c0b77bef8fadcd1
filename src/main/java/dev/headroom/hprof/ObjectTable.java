package dev.headroom.hprof;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.ObjectNumbers;
import java.util.Arrays;

/** Numbers the objects, and keeps by number what is asked about each so often that the file would be too slow. */
final class ObjectTable {
    final ObjectNumbers numbers;
    final int[] positions;
    final byte[] tags;

    /** The index of each object's class. */
    final int[] types;

    final int[] sizes;

    private final HprofBytes bytes;

    ObjectTable(HprofBytes bytes, IntArrayList recordPositions, HprofClasses table) {
        this.bytes = bytes;
        long[] ids = new long[recordPositions.size()];
        Arrays.setAll(ids, i -> bytes.id(recordPositions.get(i)));
        numbers = new ObjectNumbers(ids);
        positions = new int[numbers.count()];
        tags = new byte[numbers.count()];
        types = new int[numbers.count()];
        sizes = new int[numbers.count()];
        for (int i = 0, object = -1; i < ids.length; i++) {
            object = add(recordPositions.get(i), table, object + 1);
        }
    }

    /** Returns the object's number. A dump lists most objects by address, so the likely one saves a search. */
    private int add(int position, HprofClasses table, int likely) {
        byte tag = bytes.buffer.get(position - 1);
        long id = bytes.id(position);
        HprofClass type = switch (tag) {
            case HprofBytes.CLASS -> table.byId(id);
            case HprofBytes.PRIMITIVE_ARRAY -> table.ofPrimitiveArray(bytes.elementType(position));
            default -> table.byId(bytes.classId(tag, position));
        };
        if (tag == HprofBytes.INSTANCE && bytes.contentSize(tag, position) < type.valueBytes) {
            throw BadDumpException.damaged("the object at byte " + position + " is too short for its class's fields");
        }
        int object = likely < numbers.count() && numbers.id(likely) == id ? likely : numbers.find(id);
        positions[object] = position;
        tags[object] = tag;
        types[object] = type.index;
        sizes[object] = switch (tag) {
            case HprofBytes.INSTANCE -> type.record.instanceSize();
            case HprofBytes.CLASS -> type.record.size();
            default -> (int) bytes.contentSize(tag, position);
        };
        return object;
    }
}
