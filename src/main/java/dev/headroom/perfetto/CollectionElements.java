package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.heap.Heap;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * Reads the collections that LeakCanary sees through. It takes one step from such a collection to each element, however
 * many arrays and nodes lie between. That decides which of two paths is the shorter, and so which one a trace shows.
 */
final class CollectionElements {
    /** Reads one kind of collection. */
    private interface Shape {
        void addElements(CollectionElements reader, int collection);
    }

    private static final Shape MAP = (reader, map) -> reader.addTable(map, "value");
    private static final Shape SET = (reader, set) -> reader.addTable(reader.heap.reference(set, "map"), "value");
    private static final Shape OBSERVERS = (reader, map) -> reader.addChain(map, "mStart", "mNext", "mKey", "mValue");

    private static final Map<String, Shape> SHAPES = Map.ofEntries(
            Map.entry("java.util.ArrayList", (reader, list) -> reader.addArray(list, "elementData")),
            Map.entry("java.util.concurrent.CopyOnWriteArrayList", (reader, list) -> reader.addArray(list, "array")),
            Map.entry("android.util.ArraySet", (reader, set) -> reader.addArray(set, "mArray")),
            Map.entry("java.util.LinkedList", (reader, list) -> reader.addChain(list, "first", "next", "item")),
            Map.entry("android.os.MessageQueue", (reader, queue) -> reader.addChain(queue, "mMessages", "next")),
            Map.entry("androidx.arch.core.internal.SafeIterableMap", OBSERVERS),
            Map.entry("androidx.arch.core.internal.FastSafeIterableMap", OBSERVERS),
            Map.entry("java.util.HashMap", MAP),
            Map.entry("java.util.LinkedHashMap", MAP),
            Map.entry("java.util.concurrent.ConcurrentHashMap", (reader, map) -> reader.addTable(map, "val")),
            Map.entry("java.util.HashSet", SET),
            Map.entry("java.util.LinkedHashSet", SET));

    private final PerfettoHeap heap;
    private final Shape[] shapesByClass;
    private final IntArrayList elements = new IntArrayList();

    /** Each array and node is read once, so that a chain with a loop ends, and shared insides take no extra time. */
    private final BitSet readInsides = new BitSet();

    CollectionElements(PerfettoHeap heap) {
        this.heap = heap;
        shapesByClass =
                heap.classes().stream().map(type -> SHAPES.get(type.name)).toArray(Shape[]::new);
    }

    /** None unless the object is such a collection. The next call reuses the list. */
    IntArrayList of(int object) {
        elements.elementsCount = 0;
        Shape shape = shapesByClass[heap.objects.classIndexes[object]];
        if (shape != null && heap.kind(object) == Heap.Kind.INSTANCE) {
            shape.addElements(this, object);
        }
        return elements;
    }

    private void addArray(int collection, String fieldName) {
        int array = heap.reference(collection, fieldName);
        if (isNewInside(array)) {
            elements.add(heap.targets(array));
        }
    }

    private void addTable(int map, String valueField) {
        int table = heap.reference(map, "table");
        if (isNewInside(table)) {
            List<String> elementFields = List.of("key", valueField);
            for (int bucket : heap.targets(table)) {
                addNodes(bucket, "next", elementFields);
            }
        }
    }

    /** Without element fields, the nodes are the elements. */
    private void addChain(int collection, String firstField, String nextField, String... elementFields) {
        addNodes(heap.reference(collection, firstField), nextField, List.of(elementFields));
    }

    private void addNodes(int first, String nextField, List<String> elementFields) {
        for (int node = first; isNewInside(node); node = heap.reference(node, nextField)) {
            if (elementFields.isEmpty()) {
                elements.add(node);
            }
            for (String fieldName : elementFields) {
                int element = heap.reference(node, fieldName);
                if (element != Heap.NONE) {
                    elements.add(element);
                }
            }
        }
    }

    private boolean isNewInside(int object) {
        if (object == Heap.NONE || readInsides.get(object)) {
            return false;
        }
        readInsides.set(object);
        return true;
    }
}
