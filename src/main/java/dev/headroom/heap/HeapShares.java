package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Shares out the heap among groups of objects, so that each object goes to at most one: the nearest that retains it.
 */
final class HeapShares {
    private static final short NOBODY = 0;

    private final DominatorTree tree;

    /** By node. Groups count from 1, and there are few, as each has some part in a thousand of the heap. */
    private final short[] owners;

    private short groups;

    HeapShares(DominatorTree tree) {
        this.tree = tree;
        owners = new short[tree.nodes()];
    }

    /** Returns the group's place in {@link #sizes}. */
    int add(IntArrayList members) {
        groups++;
        for (int i = 0; i < members.size(); i++) {
            owners[members.get(i)] = groups;
        }
        return groups;
    }

    boolean isGiven(int node) {
        return owners[node] != NOBODY;
    }

    boolean sameGroup(int node, int other) {
        return owners[node] == owners[other];
    }

    /**
     * Gives each group what it retains as a set. That is more than its members dominate: a picture that two screens
     * share is freed with neither, but is with both.
     *
     * <p>In the order of the depth-first walk, an object is presumed a group's if all its earlier holders are. Cycles
     * make that a guess, so the later holders are checked afterwards. An object with a holder outside its group is
     * taken back, and so is all that was presumed on its account. Each reference is looked at a fixed number of times.
     */
    void giveWhatSetsRetain() {
        var presumed = new BitSet();
        for (int node = 1; node < tree.nodes(); node++) {
            if (!isGiven(node)) {
                int parent = tree.parent(node);
                owners[node] = isGiven(parent) ? owners[parent] : ownerOfEarlierHolders(node);
                if (isGiven(node) && (!isGiven(parent) || presumed.get(parent))) {
                    presumed.set(node);
                }
            }
        }
        var refuted = new IntArrayList();
        var references = new LongArrayList();
        presumed.stream().forEach(node -> {
            for (int i = 0; i < tree.references(node); i++) {
                int holder = tree.holder(node, i);
                if (owners[holder] != owners[node]) {
                    refuted.add(node);
                } else if (presumed.get(holder)) {
                    references.add((long) holder << Integer.SIZE | node);
                }
            }
        });
        takeBack(refuted, references.toArray());
    }

    private short ownerOfEarlierHolders(int node) {
        short owner = NOBODY;
        for (int i = 0; tree.references(node) > 1 && i < tree.references(node); i++) {
            int holder = tree.holder(node, i);
            if (holder < node) {
                if (!isGiven(holder) || (owner != NOBODY && owner != owners[holder])) {
                    return NOBODY;
                }
                owner = owners[holder];
            }
        }
        return owner;
    }

    /** Each reference has its holder in the upper half, and the held node in the lower. */
    private void takeBack(IntArrayList refuted, long[] references) {
        if (!refuted.isEmpty()) {
            Arrays.sort(references);
        }
        while (!refuted.isEmpty()) {
            int node = refuted.removeLast();
            if (isGiven(node)) {
                owners[node] = NOBODY;
                // No reference leads to node 0, so the search answers with where this holder's begin.
                int i = -Arrays.binarySearch(references, (long) node << Integer.SIZE) - 1;
                for (; i < references.length && references[i] >>> Integer.SIZE == node; i++) {
                    refuted.add((int) references[i]);
                }
            }
        }
    }

    /** For each node, what it retains that no group has yet. */
    long[] bytesLeft() {
        long[] left = new long[tree.nodes()];
        // Until a node's turn comes, its entry is what its children have lost.
        for (int node = tree.nodes() - 1; node > 0; node--) {
            long lost = isGiven(node) ? tree.bytes(node) : left[node];
            left[tree.parent(node)] += lost;
            left[node] = tree.bytes(node) - lost;
        }
        return left;
    }

    /** What each group has, once all are added. */
    List<Retainer.Size> sizes() {
        long[] bytes = new long[groups + 1];
        long[] nativeBytes = new long[groups + 1];
        int[] objects = new int[groups + 1];
        for (int node = 1; node < tree.nodes(); node++) {
            short above = owners[tree.parent(node)];
            if (!isGiven(node)) {
                owners[node] = above;
            } else if (owners[node] != above) {
                long outsideHeap = tree.retained.nativeBytes(tree.object(node));
                bytes[owners[node]] += tree.bytes(node);
                bytes[above] -= tree.bytes(node);
                nativeBytes[owners[node]] += outsideHeap;
                nativeBytes[above] -= outsideHeap;
                objects[owners[node]] += tree.objects(node);
                objects[above] -= tree.objects(node);
            }
        }
        List<Retainer.Size> sizes = new ArrayList<>();
        for (int group = 0; group <= groups; group++) {
            sizes.add(new Retainer.Size(bytes[group], nativeBytes[group], objects[group]));
        }
        return sizes;
    }
}
