package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.headroom.art.Containers;
import dev.headroom.heap.DumpAnalysis.Retainer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Picks from the dominator tree the objects where memory piles up. The top of the tree says little: a class loader
 * retains every static field. So an object gives way to its big parts, and is listed only for a big remainder.
 *
 * <p>The descent stops where a part would explain less than the whole. A thousand entries of a list are one finding, the
 * list, unless a single entry is most of it. A chain or a tree of one class is named at its start. Only big objects are
 * visited, and at most {@value #BIG} of those fit side by side, so the descent is short in a heap of any size.
 */
public final class Retainers {
    private static final int LISTED = 25;
    private static final int MAX_DEPTH = 200;

    /** An object is big from one part in so many of the reachable heap. */
    private static final int BIG = 500;

    /** An object with big parts is listed beside them if the rest is one part in so many of it. */
    private static final int REMAINDER = 5;

    private final Heap heap;
    private final RetainedSizes retained;
    private final long bigBytes;

    /** The big objects of the dominator tree, by the object just above them. */
    private final IntObjectHashMap<IntArrayList> bigChildren = new IntObjectHashMap<>();

    private final Map<HeapClass, Boolean> containerTypes = new HashMap<>();
    private final List<Integer> picked = new ArrayList<>();

    private Retainers(Heap heap, DepthFirstOrder order, int[] dominators, RetainedSizes retained) {
        this.heap = heap;
        this.retained = retained;
        bigBytes = Math.max(1, retained.bytesAtRank(0) / BIG);
        for (int rank = 1; rank < order.count; rank++) {
            if (retained.bytesAtRank(rank) >= bigBytes) {
                int above = dominators[rank] == 0 ? Heap.NONE : order.objects[dominators[rank]];
                if (!bigChildren.containsKey(above)) {
                    bigChildren.put(above, new IntArrayList(1));
                }
                bigChildren.get(above).add(order.objects[rank]);
            }
        }
    }

    public static List<Retainer> find(
            Heap heap, DepthFirstOrder order, int[] dominators, RetainedSizes retained, PathNames paths) {
        var retainers = new Retainers(heap, order, dominators, retained);
        for (int top : retainers.childrenOf(Heap.NONE)) {
            retainers.descend(top, new ArrayList<>());
        }
        // Objects of one class that are held alike, such as the entries of a list that has two owners, are one finding.
        Map<List<String>, Retainer> alike = new LinkedHashMap<>();
        retainers.picked.sort(Comparator.comparingLong(retained::bytes).reversed());
        for (int object : retainers.picked) {
            RootPath path = paths.to(object);
            String name = heap.type(object).name;
            alike.merge(
                    Stream.concat(path.steps().stream().map(RootPath.Step::label), Stream.of(name))
                            .toList(),
                    Retainer.of(
                            name,
                            1,
                            retained.bytes(object),
                            retained.nativeBytes(object),
                            retained.objects(object),
                            path),
                    Retainer::plus);
        }
        return alike.values().stream()
                .sorted(Comparator.comparingLong(Retainer::retainedBytes).reversed())
                .limit(LISTED)
                .toList();
    }

    private void descend(int object, List<Integer> above) {
        above.add(object);
        long remainder = retained.bytes(object);
        for (int part : isContainer(object) ? standingOut(object) : childrenOf(object)) {
            // A class that comes again marks a chain or a tree, which is best named at its start.
            boolean recurs = !isContainer(part)
                    && above.stream()
                            .anyMatch(other ->
                                    heap.type(other) == heap.type(part) && heap.kind(other) == heap.kind(part));
            if (!recurs && above.size() < MAX_DEPTH) {
                remainder -= retained.bytes(part);
                descend(part, above);
            }
        }
        above.remove(above.size() - 1);
        if (remainder >= Math.max(bigBytes, retained.bytes(object) / REMAINDER)) {
            picked.add(object);
        }
    }

    /** A collection is one finding. Only the classes in it stand out, and an element that is most of it. */
    private int[] standingOut(int container) {
        var found = new IntArrayList();
        var pending = IntArrayList.from(childrenOf(container));
        while (!pending.isEmpty()) {
            int inside = pending.removeLast();
            if (isContainer(inside)) {
                pending.add(childrenOf(inside));
            } else if (heap.kind(inside) == Heap.Kind.CLASS || retained.bytes(inside) > retained.bytes(container) / 2) {
                found.add(inside);
            }
        }
        return found.toArray();
    }

    private boolean isContainer(int object) {
        HeapClass type = heap.type(object);
        return heap.kind(object) != Heap.Kind.CLASS
                && containerTypes.computeIfAbsent(type, t -> t.isA(Containers::holdsBulk));
    }

    private int[] childrenOf(int object) {
        IntArrayList children = bigChildren.get(object);
        return children == null ? new int[0] : children.toArray();
    }
}
