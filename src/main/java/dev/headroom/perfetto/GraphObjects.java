package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.cursors.IntObjectCursor;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.Heap;
import dev.headroom.heap.ObjectNumbers;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A graph's objects in arrays, by their number. The references of object {@code o} are the entries of {@code targets}
 * and {@code fields} from {@code starts[o]} up to {@code ends[o]}. Null references are left out.
 */
final class GraphObjects {
    final ObjectNumbers numbers;
    final int[] classIndexes;
    final int[] sizes;
    final int[] starts;
    final int[] ends;
    final IntArrayList targets;
    final IntArrayList fields;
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
        starts = new int[count];
        ends = new int[count];
        targets = new IntArrayList(count + count / 2);
        fields = new IntArrayList(count + count / 2);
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
        starts[object] = targets.size();
        addReferences(record, type, names);
        ends[object] = targets.size();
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
            targets.add(target);
            fields.add(field);
        }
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
            for (int i = starts[object]; i < ends[object]; i++) {
                GraphField field = names.get(fields.get(i));
                int target = targets.get(i);
                if (field.is(PerfettoHeap.CLASS, "superClass") && classObjects.get(target)) {
                    classes.get(classIndexes[object]).extend(classes.get(classIndexes[target]));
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

    /** The object's references move to the end of the arrays, where there is room for more. */
    private void addRuntimeReferences(int object, IntArrayList held) {
        int start = targets.size();
        for (int i = starts[object]; i < ends[object]; i++) {
            targets.add(targets.get(i));
            fields.add(fields.get(i));
        }
        for (int i = 0; i < held.size(); i++) {
            targets.add(held.get(i));
            fields.add(GraphFields.RUNTIME);
        }
        starts[object] = start;
        ends[object] = targets.size();
    }
}
