package dev.headroom.hprof;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.headroom.heap.Heap;
import dev.headroom.hprof.HprofClass.Field;

/**
 * Works out, from references alone, the strings of a trimmed dump on which leaks depend. A Fragment leaks if its state
 * is named DESTROYED, and the local variables of the thread named main hold nothing.
 */
final class LostTexts {
    private LostTexts() {}

    /** By the array that held the characters. */
    static IntObjectHashMap<String> recover(HprofHeap heap) {
        var texts = new IntObjectHashMap<String>();
        for (HprofClass type : heap.classes()) {
            // An enum's constant has the name of the static field that holds it.
            for (Field field : type.statics) {
                int constant = field.isReference() ? heap.referenceAt(field.offset()) : Heap.NONE;
                if (heap.isInstance(constant, "java.lang.Enum") && heap.isInstance(constant, type.name)) {
                    texts.put(nameArray(heap, constant), field.name());
                }
            }
        }
        int mainThread = heap.reference(heap.staticReference("android.os.Looper", "sMainLooper"), "mThread");
        texts.put(nameArray(heap, mainThread), "main");
        return texts;
    }

    private static int nameArray(HprofHeap heap, int named) {
        return heap.reference(heap.reference(named, "name"), "value");
    }
}
