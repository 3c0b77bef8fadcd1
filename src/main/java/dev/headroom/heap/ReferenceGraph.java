package dev.headroom.heap;

import java.util.BitSet;

/**
 * Who holds whom. The references of object {@code o} are {@code targets[starts[o]]} up to {@code starts[o + 1]}.
 *
 * @param lastResort the references that a path takes only if there is no other way, by their index in targets
 * @param roots the objects that LeakCanary starts from
 * @param spareRoots those that it ignores, such as the main thread's locals. They hold only what nothing else does
 */
@SuppressWarnings("ArrayRecordComponent") // Tens of millions of entries, never compared.
public record ReferenceGraph(int[] starts, int[] targets, BitSet lastResort, int[] roots, int[] spareRoots) {
    int count() {
        return starts.length - 1;
    }
}
