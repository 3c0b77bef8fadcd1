package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import java.util.BitSet;

/**
 * The reachable objects, ranked in the order that a depth-first walk meets them, with their references turned round.
 * Rank 0 stands above all roots.
 *
 * <p>Dominators are found by looking at who holds an object, where a dump says whom it holds. So the references are
 * sorted by the held object's rank, into two flat arrays. The walk keeps a stack of its own, since a linked list can be
 * millions deep.
 */
public final class DepthFirstOrder {
    /** By object. 0 for one that is unreachable. */
    final int[] ranks;

    /** By rank. */
    final int[] objects;

    /** The number of ranks. */
    int count = 1;

    /** The ranks that hold rank {@code r} are {@code holders[holderStarts[r]]} up to {@code holderStarts[r + 1]}. */
    final int[] holderStarts;

    final int[] holders;

    /** From this rank on, only spare roots lead to an object. Such objects take nothing from those before. */
    private int firstSpare = Integer.MAX_VALUE;

    public DepthFirstOrder(ReferenceGraph graph) {
        ranks = new int[graph.count()];
        objects = new int[graph.count() + 1];
        holderStarts = new int[graph.count() + 3];
        var stack = new IntArrayList();
        for (int root : graph.roots()) {
            walk(graph, root, stack);
        }
        firstSpare = count;
        for (int root : graph.spareRoots()) {
            walk(graph, root, stack);
        }
        // A counting sort, for which the walk has counted. Filling moves each start up to the next one, which undoes
        // the offset of 2.
        for (int rank = 1; rank < holderStarts.length; rank++) {
            holderStarts[rank] += holderStarts[rank - 1];
        }
        holders = new int[holderStarts[holderStarts.length - 1]];
        for (int root : graph.roots()) {
            addHolder(0, ranks[root]);
        }
        for (int root : graph.spareRoots()) {
            if (ranks[root] >= firstSpare) {
                addHolder(0, ranks[root]);
            }
        }
        for (int object = 0; object < ranks.length; object++) {
            if (ranks[object] != 0) {
                addAsHolder(graph, object);
            }
        }
    }

    /** Whether one of LeakCanary's roots leads to the object. */
    public boolean isRooted(int object) {
        return ranks[object] > 0 && ranks[object] < firstSpare;
    }

    /** These objects, and all from which references lead to one of them. */
    public BitSet leadingTo(int[] targets) {
        var found = new BitSet(ranks.length);
        var pending = new IntArrayList();
        for (int target : targets) {
            found.set(target);
            pending.add(ranks[target]);
        }
        while (!pending.isEmpty()) {
            int rank = pending.removeLast();
            for (int i = holderStarts[rank]; i < holderStarts[rank + 1]; i++) {
                int holder = objects[holders[i]];
                if (holders[i] != 0 && !found.get(holder)) {
                    found.set(holder);
                    pending.add(holders[i]);
                }
            }
        }
        return found;
    }

    /** The stack holds pairs: the next reference of an object on the way down, and the end of its references. */
    private void walk(ReferenceGraph graph, int root, IntArrayList stack) {
        follow(graph, root, stack);
        while (!stack.isEmpty()) {
            int top = stack.size() - 2;
            int target = graph.targets()[stack.buffer[top]++];
            if (stack.buffer[top] == stack.buffer[top + 1]) {
                stack.elementsCount = top;
            }
            follow(graph, target, stack);
        }
    }

    private void follow(ReferenceGraph graph, int object, IntArrayList stack) {
        int rank = ranks[object];
        if (rank == 0) {
            rank = count++;
            ranks[object] = rank;
            objects[rank] = object;
            if (graph.starts()[object] < graph.starts()[object + 1]) {
                stack.add(graph.starts()[object], graph.starts()[object + 1]);
            }
        }
        boolean fromSpare = firstSpare != Integer.MAX_VALUE;
        if (!fromSpare || rank >= firstSpare) {
            holderStarts[rank + 2]++;
        }
    }

    private void addAsHolder(ReferenceGraph graph, int object) {
        int holder = ranks[object];
        for (int i = graph.starts()[object]; i < graph.starts()[object + 1]; i++) {
            int held = ranks[graph.targets()[i]];
            if (holder < firstSpare || held >= firstSpare) {
                addHolder(holder, held);
            }
        }
    }

    private void addHolder(int holder, int held) {
        holders[holderStarts[held + 1]++] = holder;
    }
}
