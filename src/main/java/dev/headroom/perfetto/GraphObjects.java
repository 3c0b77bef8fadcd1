package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.cursors.IntObjectCursor;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.Heap;
import dev.headroom.heap.ObjectNumbers;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A graph's objects by their number, and their references. Those of an object are the places from its {@link #start} up
 * to its {@link #end}. Null references are left out.
 *
 * <p>An analysis jumps from object to object, and waits for memory at each. So what it reads together lies side by
 * side: an object's start and end, and a reference's field and target.
 */
final class GraphObjects {
    final ObjectNumbers numbers;
    private final int[] classIndexes;
    private final int[] sizes;

    /** An object's end in the upper half of each, and its start in the lower. */
    private final long[] spans;

    /** A field's number in the upper half of each, and the object that it holds in the lower. */
    private final LongArrayList references;

    final BitSet classObjects = new BitSet();
    final BitSet inZygote = new BitSet();
    final BitSet inImage = new BitSet();

    /** The few primitive fields that a graph has, by their name and then by object. */
    final Map<String, IntLongHashMap> values = new HashMap<>();

    GraphObjects(ObjectNumbers numbers) {
        this.numbers = numbers;
        int count = numbers.count();
        classIndexes = new int[count];
        sizes = new int[count];
        spans = new long[count];
        references = new LongArrayList(count + count / 2);
    }

    int classIndex(int object) {
        return classIndexes[object];
    }

    int size(int object) {
        return sizes[object];
    }

    int start(int object) {
        return (int) spans[object];
    }

    int end(int object) {
        return (int) (spans[object] >> Integer.SIZE);
    }

    int field(int place) {
        return (int) (references.get(place) >> Integer.SIZE);
    }

    int target(int place) {
        return (int) references.get(place);
    }

    void add(ObjectRecord record, GraphTypes.ObjectType type, GraphFields names) {
        int object = numbers.find(record.id);
        long bytes = record.bytes == 0 ? type.instanceBytes : record.bytes;
        if (bytes < 0 || bytes > Integer.MAX_VALUE) {
            throw BadDumpException.damaged("an object claims a size of 2 GiB or more");
        }
        sizes[object] = (int) bytes;
        classIndexes[object] = type.graphClass.index;
        if (type.isOfClassObject) {
            classObjects.set(object);
        }
        if (record.area != Heap.Area.APP) {
            (record.area == Heap.Area.ZYGOTE ? inZygote : inImage).set(object);
        }
        addValue("size", object, record.registeredBytes);
        addValue("mWidth", object, record.bitmapWidth);
        addValue("mHeight", object, record.bitmapHeight);
        int start = references.size();
        addReferences(record, type, names);
        endSpan(object, start);
    }

    private void addReferences(ObjectRecord record, GraphTypes.ObjectType type, GraphFields names) {
        boolean isArray = !type.isOfClassObject && type.graphClass.kind == Heap.Kind.OBJECT_ARRAY;
        int[] layout = type.layout();
        for (int i = 0; i < record.references.size(); i++) {
            long reference = record.references.get(i);
            if (reference == 0) {
                continue;
            }
            int field;
            if (isArray) {
                field = GraphFields.ENTRY;
            } else if (i < record.fieldIds.size()) {
                field = names.find(record.fieldIds.get(i));
            } else {
                field = i < layout.length ? layout[i] : GraphFields.UNNAMED;
            }
            addReference(record.referenceBase + reference, field);
        }
        for (int i = 0; i < record.runtimeReferences.size(); i++) {
            addReference(record.runtimeReferences.get(i), GraphFields.RUNTIME);
        }
    }

    private void addReference(long id, int field) {
        int target = numbers.find(id);
        if (target != Heap.NONE) {
            append(field, target);
        }
    }

    private void append(int field, int target) {
        references.add((long) field << Integer.SIZE | target);
    }

    private void addValue(String fieldName, int object, long value) {
        if (value != ObjectRecord.ABSENT) {
            values.computeIfAbsent(fieldName, name -> new IntLongHashMap()).put(object, value);
        }
    }

    /**
     * Adds what older graphs state only in the fields of class objects. Android 11 has superclasses nowhere else. And
     * until 2025 a loader had no references to its classes, so that all of an app's static fields looked like garbage.
     */
    void linkClasses(List<GraphClass> classes, GraphFields names) {
        var classesByLoader = new IntObjectHashMap<IntArrayList>();
        classObjects.stream().forEach(object -> {
            for (int i = start(object); i < end(object); i++) {
                GraphField field = names.get(field(i));
                int target = target(i);
                if (field.is(PerfettoHeap.CLASS, "superClass") && classObjects.get(target)) {
                    classes.get(classIndex(object)).extend(classes.get(classIndex(target)));
                } else if (field.is(PerfettoHeap.CLASS, "classLoader")) {
                    if (!classesByLoader.containsKey(target)) {
                        classesByLoader.put(target, new IntArrayList());
                    }
                    classesByLoader.get(target).add(object);
                }
            }
        });
        classes.forEach(GraphClass::checkDepth);
        for (IntObjectCursor<IntArrayList> loader : classesByLoader) {
            addRuntimeReferences(loader.key, loader.value);
        }
    }

    /** The object's references move to the end of the array, where there is room for more. */
    private void addRuntimeReferences(int object, IntArrayList held) {
        int start = references.size();
        for (int i = start(object); i < end(object); i++) {
            append(field(i), target(i));
        }
        for (int i = 0; i < held.size(); i++) {
            append(GraphFields.RUNTIME, held.get(i));
        }
        endSpan(object, start);
    }

    private void endSpan(int object, int start) {
        spans[object] = (long) references.size() << Integer.SIZE | start;
    }
}
