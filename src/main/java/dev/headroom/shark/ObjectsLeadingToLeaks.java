package dev.headroom.shark;

import dev.headroom.heap.DepthFirstOrder;
import dev.headroom.heap.Heap;
import dev.headroom.hprof.HprofBytes;
import dev.headroom.hprof.HprofHeap;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The objects that can still lead Shark's search to a leak. Shark never changes its way to an object that it has
 * visited, so whatever leads to a leak only through such objects drops out as the search goes on.
 *
 * <p>Shark's search is breadth-first and slow for each object, and most objects lead to no leak. Walking the references
 * backwards from the leaks finds those that do, and the rest can be hidden from Shark. That walk costs as much as the
 * graph is large, so it is repeated only after 4, 16, 64 and so on visits, each time from the leaks still to be found.
 */
final class ObjectsLeadingToLeaks {
    private static final int GROWTH = 4;

    /** A search that gets this far gains more from the memory than from another narrowing. */
    private static final int LAST_NARROWING = 1 << 18;

    private final HprofHeap heap;
    private final BitSet unfound = new BitSet();
    private final BitSet skippableTypes = new BitSet();
    private final BitSet closed = new BitSet();
    private @Nullable DepthFirstOrder order;
    private BitSet leading;
    private int visits;
    private int nextNarrowing = GROWTH;

    ObjectsLeadingToLeaks(HprofHeap heap, DepthFirstOrder order, int[] leaks) {
        this.heap = heap;
        this.order = order;
        Arrays.stream(leaks).forEach(unfound::set);
        heap.classes().forEach(type -> skippableTypes.set(type.index, ChainRepairs.mayBeSkipped(type)));
        leading = order.leadingTo(leaks, closed);
    }

    boolean contains(int object) {
        return object != Heap.NONE && leading.get(object);
    }

    void visited(int object) {
        if (order == null) {
            return;
        }
        unfound.clear(object);
        // A collection's insides stay open: a later, shorter path may step over them.
        closed.set(object, heap.tag(object) == HprofBytes.CLASS || !skippableTypes.get(heap.type(object).index));
        if (++visits == nextNarrowing) {
            leading = order.leadingTo(unfound.stream().toArray(), closed);
            nextNarrowing *= GROWTH;
            order = visits < LAST_NARROWING ? order : null;
        }
    }
}
