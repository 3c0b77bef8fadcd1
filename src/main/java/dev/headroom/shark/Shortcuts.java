package dev.headroom.shark;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import shark.LibraryLeakReferenceMatcher;
import shark.ReferencePattern.InstanceFieldPattern;
import shark.internal.ReferenceLocationType;

/**
 * The references that Shark 2.14 makes up, mostly from a collection straight to its elements, so that a trace does not
 * show a collection's insides. Where a field has two names, the second is that of Android before version 7.
 */
final class Shortcuts {
    private interface NodeAction {
        void accept(int node, int index);
    }

    private final Heap heap;

    /** The first record in {@code ActivityThread.mNewActivities}, once the search has come by there. */
    private int newActivities = Heap.NONE;

    Shortcuts(Heap heap) {
        this.heap = heap;
    }

    /** Null if the class has none. A subclass inherits none. */
    Link.@Nullable Lister of(HeapClass type) {
        return switch (type.name) {
            case "java.util.ArrayList" -> array(Link.entry(type, null), either(type, "elementData", "array"));
            case "java.util.concurrent.CopyOnWriteArrayList" ->
                array(Link.entry(type, null), either(type, "array", "elements"));
            case "android.util.ArraySet" -> array(Link.entry(type, "element()"), "mArray");
            case "java.util.LinkedList" ->
                type.hasField("first") ? linkedList(type, "first", "item") : linkedList(type, "voidLink", "data");
            case "java.util.HashMap", "java.util.LinkedHashMap" -> hashMap(type, "value");
            case "java.util.concurrent.ConcurrentHashMap" -> hashMap(type, "val");
            case "java.util.HashSet", "java.util.LinkedHashSet" -> hashSet(type, either(type, "map", "backingMap"));
            case "androidx.arch.core.internal.SafeIterableMap", "androidx.arch.core.internal.FastSafeIterableMap" ->
                safeIterableMap(type);
            case "android.os.MessageQueue" -> messageQueue(type);
            case "android.animation.ObjectAnimator" -> animator(type);
            case "android.app.ActivityThread" -> activityThread(type);
            case "android.app.ActivityThread$ActivityClientRecord" -> activityRecord(type);
            default -> null;
        };
    }

    private static String either(HeapClass type, String field, String olderField) {
        return type.hasField(field) ? field : olderField;
    }

    private Link.Lister array(Link link, String arrayField) {
        return (list, visitor) -> {
            int array = heap.reference(list, arrayField);
            long size = Math.min(heap.length(array), requireNonNullElse(heap.number(list, "size"), Long.MAX_VALUE));
            for (int i = 0; i < size; i++) {
                visitor.visit(heap.element(array, i), link, i);
            }
        };
    }

    private Link.Lister linkedList(HeapClass type, String headField, String elementField) {
        Link link = Link.entry(type, null);
        return (list, visitor) -> forEachNode(
                heap.reference(list, headField),
                "next",
                (node, index) -> visitor.visit(heap.reference(node, elementField), link, index));
    }

    private Link.Lister hashMap(HeapClass type, String valueField) {
        Link.Lister entry = mapEntry(type, "key", valueField);
        return (map, visitor) -> forEachTableNode(map, (node, index) -> entry.list(node, visitor));
    }

    private Link.Lister hashSet(HeapClass type, String mapField) {
        Link link = Link.entry(type, "element()");
        return (set, visitor) -> forEachTableNode(
                heap.reference(set, mapField), (node, index) -> visitor.visit(heap.reference(node, "key"), link, 0));
    }

    private Link.Lister safeIterableMap(HeapClass type) {
        Link.Lister entry = mapEntry(type, "mKey", "mValue");
        return (map, visitor) ->
                forEachNode(heap.reference(map, "mStart"), "mNext", (node, index) -> entry.list(node, visitor));
    }

    /** Shark names a value by its key. That is the app's data, so here it is {@code x}. */
    private Link.Lister mapEntry(HeapClass mapType, String keyField, String valueField) {
        Link key = Link.entry(mapType, "key()");
        Link value = Link.entry(mapType, "x");
        return (node, visitor) -> {
            visitor.visit(heap.reference(node, keyField), key, 0);
            visitor.visit(heap.reference(node, valueField), value, 0);
        };
    }

    private Link.Lister messageQueue(HeapClass type) {
        Link link = Link.entry(type, null);
        return (queue, visitor) -> forEachNode(
                heap.reference(queue, "mMessages"), "next", (message, index) -> visitor.visit(message, link, index));
    }

    /** It holds its target weakly, yet revives it on every frame. */
    private Link.Lister animator(HeapClass type) {
        var link = new Link(type, ReferenceLocationType.INSTANCE_FIELD, "mTarget", true, null);
        return (animator, visitor) -> {
            int weak = heap.reference(animator, "mTarget");
            if (weak != Heap.NONE && heap.type(weak).name.equals("java.lang.ref.WeakReference")) {
                visitor.visit(heap.reference(weak, "referent"), link, 0);
            }
        };
    }

    /** Android keeps new activities in a list until the main thread is idle, even once they are destroyed. */
    private Link.Lister activityThread(HeapClass type) {
        String field = "mNewActivities";
        var knownLeak = new LibraryLeakReferenceMatcher(new InstanceFieldPattern(type.name, field), "", graph -> true);
        var link = new Link(type, ReferenceLocationType.INSTANCE_FIELD, field, false, knownLeak);
        return (thread, visitor) -> {
            newActivities = heap.reference(thread, field);
            visitor.visit(newActivities, link, 0);
        };
    }

    private Link.Lister activityRecord(HeapClass type) {
        Link link = Link.entry(type, null);
        return (first, visitor) ->
                forEachNode(first == newActivities ? first : Heap.NONE, "nextIdle", (node, index) -> {
                    int activity = heap.reference(node, "activity");
                    if (Objects.equals(heap.number(activity, "mDestroyed"), 1L)) {
                        visitor.visit(activity, link, index);
                    }
                });
    }

    private void forEachTableNode(int map, NodeAction action) {
        int table = heap.reference(map, "table");
        for (int i = 0, length = heap.length(table); i < length; i++) {
            forEachNode(heap.element(table, i), "next", action);
        }
    }

    /**
     * A list may be a ring, and a race in a HashMap can close one. So the walk marks its 1st, 2nd, 4th, 8th node and so
     * on, and ends if it returns to the latest mark. Nodes of a ring may thus come twice, which changes no path.
     */
    private void forEachNode(int first, String nextField, NodeAction action) {
        int mark = Heap.NONE;
        for (int node = first, index = 0; node != Heap.NONE && node != mark; node = heap.reference(node, nextField)) {
            action.accept(node, index++);
            if (Integer.bitCount(index) == 1) {
                mark = node;
            }
        }
    }
}
