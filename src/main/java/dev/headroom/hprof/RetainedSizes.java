package dev.headroom.hprof;

/** What would be freed with each object: itself, all that it dominates, and their native allocations. */
final class RetainedSizes {
    final DepthFirstOrder order;

    /** By rank. */
    final int[] dominators;

    private final long[] bytes;
    private final int[] counts;
    private final long[] nativeBytes;

    RetainedSizes(Heap heap, DepthFirstOrder order, NativeSizes natives) {
        this.order = order;
        dominators = Dominators.of(order);
        bytes = new long[order.count];
        counts = new int[order.count];
        nativeBytes = new long[natives.isEmpty() ? 0 : order.count];
        for (int object = 0; object < heap.count(); object++) {
            if (order.ranks[object] != 0) {
                bytes[order.ranks[object]] = heap.size(object);
            }
        }
        natives.forEach((object, size) -> {
            if (order.ranks[object] != 0) {
                bytes[order.ranks[object]] += size;
                nativeBytes[order.ranks[object]] = size;
            }
        });
        for (int rank = order.count - 1; rank > 0; rank--) {
            counts[dominators[rank]] += ++counts[rank];
            bytes[dominators[rank]] += bytes[rank];
            if (nativeBytes.length > 0) {
                nativeBytes[dominators[rank]] += nativeBytes[rank];
            }
        }
    }

    /** With rank 0, of all that is reachable. */
    long bytesAtRank(int rank) {
        return bytes[rank];
    }

    long reachableHeapBytes() {
        return bytes[0] - (nativeBytes.length == 0 ? 0 : nativeBytes[0]);
    }

    long bytes(int reachable) {
        return bytes[order.ranks[reachable]];
    }

    /** The part of {@link #bytes} that is outside the Java heap. */
    long nativeBytes(int reachable) {
        return nativeBytes.length == 0 ? 0 : nativeBytes[order.ranks[reachable]];
    }

    int objects(int reachable) {
        return counts[order.ranks[reachable]];
    }
}
