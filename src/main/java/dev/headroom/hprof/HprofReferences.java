package dev.headroom.hprof;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.heap.Heap;
import dev.headroom.heap.ReferenceRules;
import dev.headroom.hprof.HprofClass.Field;
import org.jspecify.annotations.Nullable;

/**
 * Reads an object's references straight from the file. The rules are asked once for each class, not for each object.
 */
final class HprofReferences implements Heap.ReferenceReader {
    private final HprofHeap heap;
    private final ReferenceRules rules;
    private final int[] @Nullable [] strongOffsetsByClass;

    HprofReferences(HprofHeap heap, ReferenceRules rules) {
        this.heap = heap;
        this.rules = rules;
        strongOffsetsByClass = new int[heap.classes().size()][];
    }

    @Override
    public void addTargets(int object, IntArrayList targets) {
        byte tag = heap.tag(object);
        if (tag == HprofBytes.INSTANCE) {
            int start = heap.contentStart(object);
            for (int offset : strongOffsets(heap.type(object))) {
                add(start + offset, targets);
            }
        } else if (tag == HprofBytes.OBJECT_ARRAY) {
            int start = heap.contentStart(object);
            int end = start + heap.contentSize(object);
            for (int position = start; position < end; position += heap.bytes.idSize) {
                add(position, targets);
            }
        } else if (tag == HprofBytes.CLASS) {
            for (Field field : heap.type(object).statics) {
                if (field.isReference()) {
                    add(field.offset(), targets);
                }
            }
        }
    }

    private void add(int position, IntArrayList targets) {
        int target = heap.referenceAt(position);
        if (target != Heap.NONE) {
            targets.add(target);
        }
    }

    private int[] strongOffsets(HprofClass type) {
        int[] offsets = strongOffsetsByClass[type.index];
        return offsets != null ? offsets : findStrongOffsets(type);
    }

    private int[] findStrongOffsets(HprofClass type) {
        var offsets = new IntArrayList();
        for (Field field : type.fields()) {
            if (field.isReference() && rules.isStrong(type, field)) {
                offsets.add(field.offset());
            }
        }
        strongOffsetsByClass[type.index] = offsets.toArray();
        return offsets.toArray();
    }
}
