package dev.headroom.shark;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.art.Containers;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.ShortestPaths;
import dev.headroom.hprof.HprofBytes;
import dev.headroom.hprof.HprofClass;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.hprof.HprofHeap;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Mends the chains of objects on which Shark would never finish, or would overflow its stack. It follows some links to
 * their end without looking for a loop, and it recurses once for each step of a path. The file is never changed: a link
 * is only {@linkplain SharkRecords#redirect made to read} as another when Shark asks for its record.
 */
final class ChainRepairs {
    /** Stock Shark's recursion gives out at about this depth. */
    static final int MAX_LENGTH = 10_000;

    private static final int KEPT_LINKS = 3;

    /** The links that Shark follows to their end without looking for a loop, by the class that declares them. */
    private static final Map<String, String> UNCHECKED_LINKS = Map.of(
            "android.os.Message", "next",
            "android.view.View", "mParent",
            "android.app.ActivityThread$ActivityClientRecord", "nextIdle",
            "androidx.arch.core.internal.SafeIterableMap$Entry", "mNext",
            "java.util.HashMap$Node", "next",
            "java.util.HashMap$Entry", "next",
            "java.util.HashMap$HashMapEntry", "next",
            "java.util.concurrent.ConcurrentHashMap$Node", "next");

    private ChainRepairs() {}

    /** Whether Shark may step over such an object, straight from a collection to an element. */
    static boolean mayBeSkipped(HeapClass type) {
        return type.isA(name -> Containers.holdsBulk(name) || UNCHECKED_LINKS.containsKey(name));
    }

    /** A race in a HashMap can close such a loop in a real app. The link that closes it then reads as null. */
    static void cutLoops(HprofHeap heap, SharkRecords records) {
        int[] links = heap.classes().stream().mapToInt(ChainRepairs::linkOffset).toArray();
        int[] linked = heap.instances(type -> links[type.index] >= 0);
        var seen = new BitSet(heap.count());
        var walk = new IntArrayList();
        for (int first : linked) {
            int object = first;
            int position = 0;
            walk.elementsCount = 0;
            while (object != Heap.NONE
                    && heap.tag(object) == HprofBytes.INSTANCE
                    && links[heap.type(object).index] >= 0
                    && !seen.get(object)) {
                seen.set(object);
                walk.add(object);
                position = heap.contentStart(object) + links[heap.type(object).index];
                object = heap.referenceAt(position);
            }
            if (walk.contains(object)) {
                records.redirect(position, 0);
            }
        }
    }

    /** -1 if the class has no such link. */
    private static int linkOffset(HprofClass type) {
        if (!type.isA(UNCHECKED_LINKS::containsKey)) {
            return -1;
        }
        return type.fields().stream()
                .filter(field -> field.isReference() && field.name().equals(UNCHECKED_LINKS.get(field.owner())))
                .mapToInt(Field::offset)
                .findFirst()
                .orElse(-1);
    }

    /** Skips the middle of each overlong stretch on the way to a leak. Returns whether there was one. */
    static boolean shorten(HprofHeap heap, ShortestPaths paths, int[] leaks, SharkRecords records) {
        // The paths to all leaks form a tree. Only a stretch between two of its forks can be cut without harm to
        // another.
        var onPath = new BitSet();
        var forks = new BitSet();
        for (int leak : leaks) {
            forks.set(leak);
            int object = leak;
            for (; object != Heap.NONE && !onPath.get(object); object = paths.holder(object)) {
                onPath.set(object);
            }
            if (object != Heap.NONE) {
                forks.set(object);
            }
        }
        boolean shortened = false;
        for (int end = forks.nextSetBit(0); end >= 0; end = forks.nextSetBit(end + 1)) {
            var stretch = IntArrayList.from(end);
            for (int object = paths.holder(end);
                    object != Heap.NONE && !forks.get(object);
                    object = paths.holder(object)) {
                stretch.add(object);
            }
            shortened |= stretch.size() > MAX_LENGTH && skipMiddle(heap, stretch.toArray(), records);
        }
        return shortened;
    }

    /** The stretch runs from the leak's end up. A link is bent to a far object of the class that it held before. */
    private static boolean skipMiddle(HprofHeap heap, int[] stretch, SharkRecords records) {
        Map<HprofClass, Integer> lowest = new HashMap<>();
        for (int i = KEPT_LINKS; i < stretch.length; i++) {
            lowest.putIfAbsent(heap.type(stretch[i]), i);
        }
        for (int i = stretch.length - 1 - KEPT_LINKS; i > MAX_LENGTH / 2; i--) {
            int far = lowest.getOrDefault(heap.type(stretch[i - 1]), i);
            Field link =
                    heap.tag(stretch[i]) == HprofBytes.INSTANCE ? heap.fieldHolding(stretch[i], stretch[i - 1]) : null;
            if (link != null && i - far > MAX_LENGTH / 2) {
                records.redirect(heap.contentStart(stretch[i]) + link.offset(), heap.id(stretch[far]));
                return true;
            }
        }
        return false;
    }
}
