package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;

/**
 * Finds each object's immediate dominator: the nearest object that every path from the roots to it passes. What an
 * object dominates is what would be freed with it.
 *
 * <p>This is Lengauer and Tarjan's algorithm with path compression, which takes O(m log n) on any graph. Objects are
 * known by their rank in a depth-first walk. An object's semidominator is the lowest rank from which a path leads to it
 * through higher ranks only, so it is the highest place where a way round the walk's own path can branch off. The ranks
 * are handled from the last to the first, and each is then linked to its parent in the walk, so that {@link #bestAbove}
 * can tell the least semidominator on a handled stretch of that path. Each rank waits in its semidominator's bucket
 * until the whole stretch between the two is handled. If nothing on that stretch has a lesser semidominator, no path
 * gets round it, and it is the dominator. Otherwise the rank has the same dominator as the object with the least, which
 * a last pass fills in.
 */
public final class Dominators {
    private final DepthFirstOrder order;
    private final int[] semi;
    private final int[] ancestor;

    /** The rank with the least semidominator on the compressed way up to the ancestor. */
    private final int[] best;

    /** Until a rank's dominator is known, its entry links it to the next rank that waits in the same bucket. */
    private final int[] dominator;

    /**
     * The first rank in each bucket. A rank's bucket is emptied before its {@link #best} is set, so one array is both.
     */
    private final int[] buckets;

    private final IntArrayList way = new IntArrayList();

    private Dominators(DepthFirstOrder order) {
        this.order = order;
        semi = new int[order.count];
        ancestor = new int[order.count];
        best = new int[order.count];
        dominator = new int[order.count];
        buckets = best;
    }

    /** For each rank, the rank of the nearest object that every path to it passes, or 0 if there is none. */
    public static int[] of(DepthFirstOrder order) {
        return new Dominators(order).compute();
    }

    private int[] compute() {
        for (int rank = order.count - 1; rank > 0; rank--) {
            emptyBucket(rank);
            link(rank);
        }
        emptyBucket(0);
        for (int rank = 1; rank < order.count; rank++) {
            if (dominator[rank] != semi[rank]) {
                dominator[rank] = dominator[dominator[rank]];
            }
        }
        return dominator;
    }

    private void link(int rank) {
        int least = rank;
        int parent = 0;
        for (int i = order.holderStarts[rank]; i < order.holderStarts[rank + 1]; i++) {
            int holder = order.holders[i];
            if (holder < rank) {
                // Earlier holders are all ancestors in the walk, so the latest of them is the parent.
                parent = Math.max(parent, holder);
                least = Math.min(least, holder);
            } else if (holder > rank) {
                least = Math.min(least, semi[bestAbove(holder, rank)]);
            }
        }
        semi[rank] = least;
        ancestor[rank] = parent;
        best[rank] = rank;
        if (least == parent) {
            dominator[rank] = parent;
        } else {
            dominator[rank] = buckets[least];
            buckets[least] = rank;
        }
    }

    private void emptyBucket(int rank) {
        for (int waiting = buckets[rank], next; waiting != 0; waiting = next) {
            next = dominator[waiting];
            int rival = bestAbove(waiting, rank);
            dominator[waiting] = semi[rival] < semi[waiting] ? rival : rank;
        }
    }

    /** Of this rank and its ancestors after {@code limit}, the one with the least semidominator. */
    private int bestAbove(int rank, int limit) {
        for (int step = rank; ancestor[step] > limit; step = ancestor[step]) {
            way.add(step);
        }
        while (!way.isEmpty()) {
            int step = way.removeLast();
            int above = ancestor[step];
            if (semi[best[above]] < semi[best[step]]) {
                best[step] = best[above];
            }
            ancestor[step] = ancestor[above];
        }
        return best[rank];
    }
}
