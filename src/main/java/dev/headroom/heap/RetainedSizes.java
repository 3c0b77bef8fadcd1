package dev.headroom.heap;

import com.carrotsearch.hppc.IntLongHashMap;
import java.util.BitSet;

/** What would be freed with each object: itself, all that it dominates, and their native allocations. */
public final class RetainedSizes {
    private final int[] ranks;
    private final long[] bytes;
    private final int[] counts;

    /** By rank, for the few that have any. */
    private final IntLongHashMap nativeBytes = new IntLongHashMap();

    public RetainedSizes(Heap heap, DepthFirstOrder order, int[] dominators, NativeSizes natives) {
        ranks = order.ranks;
        bytes = new long[order.count];
        counts = new int[order.count];
        for (int object = 0; object < heap.count(); object++) {
            if (isReachable(object)) {
                bytes[ranks[object]] = heap.size(object);
            }
        }
        var hasNative = new BitSet();
        natives.forEach((object, size) -> {
            if (isReachable(object)) {
                bytes[ranks[object]] += size;
                nativeBytes.put(ranks[object], size);
                hasNative.set(ranks[object]);
            }
        });
        // A dominator ranks before all that it dominates, so going backwards each sum is whole before it is passed up.
        for (int rank = order.count - 1; rank > 0; rank--) {
            counts[dominators[rank]] += ++counts[rank];
            bytes[dominators[rank]] += bytes[rank];
            if (hasNative.get(rank)) {
                nativeBytes.addTo(dominators[rank], nativeBytes.get(rank));
                hasNative.set(dominators[rank]);
            }
        }
    }

    public boolean isReachable(int object) {
        return ranks[object] != 0;
    }

    /** With rank 0, of all that is reachable. */
    long bytesAtRank(int rank) {
        return bytes[rank];
    }

    int objectsAtRank(int rank) {
        return counts[rank];
    }

    public long reachableHeapBytes() {
        return bytes[0] - nativeBytes.get(0);
    }

    public long bytes(int reachable) {
        return bytes[ranks[reachable]];
    }

    /** The part of {@link #bytes} that is outside the Java heap. */
    long nativeBytes(int reachable) {
        return nativeBytes.get(ranks[reachable]);
    }

    public int objects(int reachable) {
        return counts[ranks[reachable]];
    }
}
