package dev.headroom.hprof;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.headroom.heap.Heap;
import java.nio.ByteBuffer;

/**
 * What {@code am dumpheap -b} adds to a heap. From Android 15 on it has {@code Bitmap.dumpAll} compress each bitmap,
 * and keeps the results in {@code Bitmap.dumpData} until the dump is written: {@code buffers[i]} shows the bitmap whose
 * {@code mNativePtr} is {@code natives[i]}.
 */
final class BitmapCopies {
    /** The arrays of bytes, which are no memory of the app's. */
    final IntArrayList arrays = new IntArrayList();

    private final LongIntHashMap byNativePointer = new LongIntHashMap();

    BitmapCopies(HprofHeap heap) {
        int data = heap.staticReference("android.graphics.Bitmap", "dumpData");
        int buffers = heap.reference(data, "buffers");
        int natives = heap.reference(data, "natives");
        ByteBuffer pointers = isPrimitiveArray(heap, natives) ? heap.content(natives) : ByteBuffer.allocate(0);
        for (int i = 0; i < heap.length(buffers); i++) {
            int copy = heap.element(buffers, i);
            if (isPrimitiveArray(heap, copy)) {
                arrays.add(copy);
                if (i < pointers.limit() / Long.BYTES) {
                    byNativePointer.put(pointers.getLong(i * Long.BYTES), copy);
                }
            }
        }
    }

    private static boolean isPrimitiveArray(HprofHeap heap, int object) {
        return object != Heap.NONE && heap.kind(object) == Heap.Kind.PRIMITIVE_ARRAY;
    }

    int of(long nativePointer) {
        return byNativePointer.getOrDefault(nativePointer, Heap.NONE);
    }
}
