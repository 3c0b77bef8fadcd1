package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A shortest way from a root to each object, as the object before it on that way.
 *
 * <p>The search is breadth-first, in rounds. A local variable may be gone a moment later, so a field that holds the
 * same object is the better explanation even if its path is longer. Like Shark, the search therefore puts off such
 * last-resort references until all that can be reached without them has been, and turns to the spare roots last.
 */
public final class ShortestPaths {
    private static final int UNSEEN = -2;

    private final int[] holders;
    private int queued;
    private int visited;

    public ShortestPaths(ReferenceGraph graph) {
        holders = new int[graph.count()];
        Arrays.fill(holders, UNSEEN);
        int[] queue = new int[graph.count()];
        var postponed = new IntArrayList();
        for (int[] roots : List.of(graph.roots(), graph.spareRoots())) {
            for (int root : roots) {
                offer(queue, Heap.NONE, root);
            }
            while (visited < queued) {
                while (visited < queued) {
                    visit(graph, queue, postponed);
                }
                for (int i = 0; i < postponed.size(); i += 2) {
                    offer(queue, postponed.get(i), postponed.get(i + 1));
                }
                postponed.clear();
            }
        }
    }

    /** The object before this reachable one, or {@link Heap#NONE} for a root. */
    public int holder(int object) {
        return holders[object];
    }

    private void visit(ReferenceGraph graph, int[] queue, IntArrayList postponed) {
        int holder = queue[visited++];
        for (int i = graph.starts()[holder]; i < graph.starts()[holder + 1]; i++) {
            if (graph.lastResort().get(i)) {
                postponed.add(holder, graph.targets()[i]);
            } else {
                offer(queue, holder, graph.targets()[i]);
            }
        }
    }

    private void offer(int[] queue, int holder, int object) {
        if (holders[object] == UNSEEN) {
            holders[object] = holder;
            queue[queued++] = object;
        }
    }
}
