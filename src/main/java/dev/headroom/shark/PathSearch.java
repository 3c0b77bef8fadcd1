package dev.headroom.shark;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.heap.Heap;
import java.util.BitSet;
import shark.GcRoot;
import shark.IgnoredReferenceMatcher;
import shark.ReferenceMatcher;

/**
 * Finds the path that Shark would find to each leak.
 *
 * <p>The search is breadth-first, in two rounds. The first puts off every last-resort reference. The second starts from
 * those, and follows all references alike. An object keeps the first way by which it is reached. Leaving out objects
 * that are on no leak's path does not change the order of the others, so it changes no path. That allows two savings:
 * this search enters only objects that lead to a leak, and Shark is later shown only the paths that it has found.
 */
final class PathSearch implements Link.Visitor {
    private final Link.Lister references;
    private final BitSet unreached;
    private final BitSet leaks = new BitSet();
    private final int[] holders;
    private final IntArrayList queue;

    /** Pairs of a holder and what it holds. */
    private final IntArrayList postponed = new IntArrayList();

    private final IntArrayList found = new IntArrayList();
    private boolean firstRound = true;
    private int visited;
    private int holder = Heap.NONE;

    /** Takes over the set of the objects that lead to a leak. */
    PathSearch(Heap heap, Link.Lister references, ReferencePatterns patterns, int[] leaks, BitSet leading) {
        this.references = references;
        for (int leak : leaks) {
            this.leaks.set(leak);
        }
        unreached = leading;
        holders = new int[heap.count()];
        queue = new IntArrayList(leading.cardinality());
        for (GcRoot root : SharkRoots.holding(heap, leading)) {
            int object = heap.find(root.getId());
            ReferenceMatcher matcher =
                    root instanceof GcRoot.JniGlobal ? patterns.nativeGlobal(heap.type(object)) : null;
            if (!(matcher instanceof IgnoredReferenceMatcher)) {
                offer(object, matcher != null || root instanceof GcRoot.JavaFrame);
            }
        }
        visitQueued(leaks.length);
        firstRound = false;
        for (int i = 0; i < postponed.size(); i += 2) {
            holder = postponed.get(i);
            offer(postponed.get(i + 1), false);
        }
        visitQueued(leaks.length);
    }

    /** The leaks that a path leads to, the nearest first. */
    int[] found() {
        return found.toArray();
    }

    /** The object before this one on a leak's path, or {@link Heap#NONE} for a root. */
    int holder(int object) {
        return holders[object];
    }

    private void visitQueued(int leakCount) {
        while (visited < queue.size() && found.size() < leakCount) {
            int next = queue.get(visited++);
            holder = next < 0 ? ~next : next;
            references.list(next, this);
        }
    }

    @Override
    public void visit(int held, Link link, int index) {
        if (held != Heap.NONE) {
            offer(held, link.lastResort());
        }
    }

    @Override
    public void listAgainLater() {
        queue.add(~holder);
    }

    private void offer(int object, boolean lastResort) {
        if (!unreached.get(object)) {
            return;
        }
        if (lastResort && firstRound) {
            postponed.add(holder, object);
            return;
        }
        unreached.clear(object);
        holders[object] = holder;
        queue.add(object);
        if (leaks.get(object)) {
            found.add(object);
        }
    }
}
