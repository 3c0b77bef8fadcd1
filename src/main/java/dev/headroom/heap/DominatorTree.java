package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.art.Containers;
import java.util.BitSet;
import java.util.function.IntConsumer;

/**
 * The dominators as a tree that can be walked downwards. Its nodes are the ranks of {@link DepthFirstOrder}.
 *
 * <p>Each node has a place in a row, directly followed by all that it dominates. So a subtree is a stretch of that row,
 * and whether one object dominates another takes two comparisons.
 */
public final class DominatorTree {
    /** The node above all GC roots, which is no object. */
    static final int TOP = 0;

    private static final int MAX_HOLDERS_ASKED = 200;

    final Heap heap;
    final RetainedSizes retained;

    private final DepthFirstOrder order;
    private final int[] dominators;
    private final int[] places;
    private final int[] nodesByPlace;

    /**
     * By node, the index of its class, or that index inverted where it is the class itself. The heap knows this too,
     * but has its objects in another order, so that nearly each question to it would wait for memory.
     */
    private final int[] typeCodes;

    private final HeapClass[] classes;
    private final BitSet containerClasses = new BitSet();
    private final BitSet loaderClasses = new BitSet();

    public DominatorTree(Heap heap, DepthFirstOrder order, int[] dominators, RetainedSizes retained) {
        this.heap = heap;
        this.order = order;
        this.dominators = dominators;
        this.retained = retained;
        places = new int[order.count];
        int[] nextFreePlace = new int[order.count];
        nextFreePlace[TOP] = 1;
        for (int node = 1; node < order.count; node++) {
            places[node] = nextFreePlace[dominators[node]];
            nextFreePlace[dominators[node]] += objects(node);
            nextFreePlace[node] = places[node] + 1;
        }
        nodesByPlace = nextFreePlace;
        for (int node = 0; node < order.count; node++) {
            nodesByPlace[places[node]] = node;
        }
        classes = heap.classes().toArray(HeapClass[]::new);
        typeCodes = typeCodes(heap, order);
        for (HeapClass type : heap.classes()) {
            containerClasses.set(type.index, Containers.holdsBulk(type.name));
        }
        for (HeapClass type : heap.classes()) {
            for (HeapClass above = type; above != null; above = above.superclass()) {
                if (containerClasses.get(above.index)) {
                    containerClasses.set(type.index);
                } else if (above.name.equals("java.lang.ClassLoader")) {
                    loaderClasses.set(type.index);
                }
            }
        }
    }

    private static int[] typeCodes(Heap heap, DepthFirstOrder order) {
        int[] codes = new int[order.count];
        for (int object = 0; object < order.ranks.length; object++) {
            int index = heap.type(object).index;
            codes[order.ranks[object]] = heap.kind(object) == Heap.Kind.CLASS ? ~index : index;
        }
        return codes;
    }

    /** A node's number is higher than its parent's, and lower than this. */
    int nodes() {
        return order.count;
    }

    int object(int node) {
        return order.objects[node];
    }

    int node(int reachable) {
        return order.ranks[reachable];
    }

    int parent(int node) {
        return dominators[node];
    }

    HeapClass type(int node) {
        return classes[isClass(node) ? ~typeCodes[node] : typeCodes[node]];
    }

    /** Equal for the instances of one class. */
    int typeCode(int node) {
        return typeCodes[node];
    }

    /** What would be freed with the node, native memory included. */
    long bytes(int node) {
        return retained.bytesAtRank(node);
    }

    int objects(int node) {
        return retained.objectsAtRank(node);
    }

    boolean isClass(int node) {
        return typeCodes[node] < 0;
    }

    /** Whether it is an array, a collection or a buffer, for whose contents its owner is to blame. */
    boolean isContainer(int node) {
        return !isClass(node) && containerClasses.get(typeCodes[node]);
    }

    boolean isClassLoader(int node) {
        return !isClass(node) && loaderClasses.get(typeCodes[node]);
    }

    void forEachChild(int node, IntConsumer action) {
        int end = node == TOP ? nodes() : places[node] + objects(node);
        for (int place = places[node] + 1; place < end; place += objects(nodesByPlace[place])) {
            action.accept(nodesByPlace[place]);
        }
    }

    /**
     * The holders outside what the node retains, so a screen's own views are none. Of a Context that a million objects
     * refer to, only an even sample follows the first ones. {@link #TOP} stands for a GC root.
     */
    void forEachHolder(int node, IntConsumer action) {
        int stride = 1 + references(node) / MAX_HOLDERS_ASKED;
        int given = 0;
        for (int i = 0; i < references(node); i += given < MAX_HOLDERS_ASKED ? 1 : stride) {
            if (!dominates(node, holder(node, i))) {
                action.accept(holder(node, i));
                given++;
            }
        }
    }

    /** How many references lead to the node. */
    int references(int node) {
        return order.holderStarts[node + 1] - order.holderStarts[node];
    }

    /** Which node the reference comes from, counted up to {@link #references}. */
    int holder(int node, int reference) {
        return order.holders[order.holderStarts[node] + reference];
    }

    /** Whether several references lead to it from outside what it retains, so that cutting one frees nothing. */
    boolean isShared(int node) {
        int references = references(node);
        int fromOutside = 0;
        for (int i = 0; references > 1 && i < references && fromOutside < 2; i++) {
            fromOutside += dominates(node, holder(node, i)) ? 0 : 1;
        }
        return fromOutside > 1;
    }

    boolean dominates(int node, int other) {
        if (other <= node || dominators[other] == node) {
            return other >= node;
        }
        int distance = places[other] - places[node];
        return distance >= 0 && distance < objects(node);
    }

    /** Some nodes, each with all that it dominates. */
    final class Subtrees {
        private final BitSet coveredPlaces = new BitSet();

        void add(int node) {
            coveredPlaces.set(places[node], places[node] + objects(node));
        }

        void addAll(IntArrayList nodes) {
            for (int i = 0; i < nodes.size(); i++) {
                add(nodes.get(i));
            }
        }

        boolean contains(int node) {
            return coveredPlaces.get(places[node]);
        }
    }
}
