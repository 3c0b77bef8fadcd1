package dev.headroom.heap;

import java.util.Arrays;

/** Numbers the objects in the order of their ids. Unlike a hash table, this keeps neighbours close in memory. */
public final class ObjectNumbers {
    private final long[] ids;
    private final int count;
    private final int shift;

    /** Where each equal slice of the ids' range starts, which leaves a search only a few steps. */
    private final int[] sliceStarts;

    /** Takes over the array, which must not be empty. An id that is there twice gets one number. */
    public ObjectNumbers(long[] ids) {
        Arrays.sort(ids);
        int distinct = 1;
        for (long id : ids) {
            if (id != ids[distinct - 1]) {
                ids[distinct++] = id;
            }
        }
        this.ids = ids;
        count = distinct;
        int rangeBits = Long.SIZE - Long.numberOfLeadingZeros(ids[count - 1] - ids[0]);
        int sliceBits = Math.max(1, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(count));
        shift = Math.max(0, rangeBits - sliceBits);
        sliceStarts = new int[slice(ids[count - 1]) + 2];
        for (int number = 0; number < count; number++) {
            sliceStarts[slice(ids[number]) + 1]++;
        }
        for (int slice = 1; slice < sliceStarts.length; slice++) {
            sliceStarts[slice] += sliceStarts[slice - 1];
        }
    }

    public int count() {
        return count;
    }

    public long id(int number) {
        return ids[number];
    }

    /** The number of the object, or {@link Heap#NONE} if there is none. */
    public int find(long id) {
        if (id < ids[0] || id > ids[count - 1]) {
            return Heap.NONE;
        }
        int slice = slice(id);
        return Math.max(Heap.NONE, Arrays.binarySearch(ids, sliceStarts[slice], sliceStarts[slice + 1], id));
    }

    private int slice(long id) {
        return (int) ((id - ids[0]) >>> shift);
    }
}
