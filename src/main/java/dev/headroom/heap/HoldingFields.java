package dev.headroom.heap;

import static dev.headroom.heap.DominatorTree.TOP;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that hold a set of objects.
 *
 * <p>A reference from inside a collection counts for the field that holds the collection. A field of many small objects,
 * such as each listener's {@code this$0}, only passes the blame on: nobody can clear it, and the mistake is in whatever
 * keeps those listeners. So the search climbs from such owners to their holders, until a field belongs to one object.
 */
final class HoldingFields {
    private static final int MAX_LEVELS = 8;

    /** Of more owners than this, an even sample is climbed from. */
    private static final int MAX_CLIMBERS = 2000;

    /** Objects with more references to them, on average, are no mere links. Their holders would be half the app. */
    private static final int MAX_REFERENCES_TO_A_LINK = 8;

    /** A field, or with no type a kind of GC root. */
    private record FieldKey(@Nullable HeapClass type, boolean isStatic, String name) {}

    /** What one field holds of a set. Its {@code owner} and {@code target} are the ends of one such reference. */
    static final class Holding {
        final int owner;
        final int target;
        final IntLongHashMap bytesByOwner = new IntLongHashMap();
        long bytes;

        /** An object that is twice in one list counts once. */
        private int lastCounted = TOP;

        private Holding(int owner, int target) {
            this.owner = owner;
            this.target = target;
        }
    }

    private final DominatorTree tree;
    private final PathNames paths;
    private final Map<FieldKey, Integer> fieldNumbers = new HashMap<>();

    /** For a node inside a collection or a chain, the outermost node of that. Each is found once, however long it is. */
    private final int[] outermost;

    private final IntArrayList way = new IntArrayList();

    /** Most references in a row come from the same collection. */
    private int lastOwner = -1;

    private int lastTarget;
    private int lastField;

    HoldingFields(DominatorTree tree, PathNames paths) {
        this.tree = tree;
        this.paths = paths;
        outermost = new int[tree.nodes()];
    }

    /** The number of the field that is to blame for this reference, or -1 if that field is within {@code own}. */
    int fieldBehind(int holder, int node, DominatorTree.Subtrees own) {
        if (own.contains(holder)) {
            return -1;
        }
        boolean direct = !passesOn(holder, node);
        int target = direct ? node : outermostAround(holder);
        int owner = direct ? holder : pathHolder(target);
        if (own.contains(owner)) {
            return -1;
        }
        if (owner != lastOwner || target != lastTarget) {
            lastOwner = owner;
            lastTarget = target;
            lastField = fieldNumbers.computeIfAbsent(key(owner, target), added -> fieldNumbers.size());
        }
        return lastField;
    }

    /** The fields nearest to the members, whoever owns them. */
    List<Holding> nearest(IntArrayList members) {
        DominatorTree.Subtrees own = tree.new Subtrees();
        own.addAll(members);
        return nearest(members, own);
    }

    /** The fields that are to blame for the members. */
    List<Holding> toBlame(IntArrayList members) {
        DominatorTree.Subtrees own = tree.new Subtrees();
        own.addAll(members);
        var climbed = new BitSet();
        List<Holding> found = new ArrayList<>();
        List<Holding> level = nearest(members, own);
        for (int height = 1; !level.isEmpty(); height++) {
            var links = new IntLongHashMap();
            for (Holding holding : level) {
                if (height < MAX_LEVELS && isOwnedByLinks(holding)) {
                    for (IntLongCursor owner : holding.bytesByOwner) {
                        links.addTo(owner.key, owner.value);
                        climbed.set(owner.key);
                    }
                } else {
                    found.add(holding);
                }
            }
            level = above(links, own, climbed);
        }
        return found;
    }

    private List<Holding> nearest(IntArrayList members, DominatorTree.Subtrees own) {
        Map<Integer, Holding> byField = new LinkedHashMap<>();
        var none = new BitSet();
        for (int i = 0; i < members.size(); i++) {
            addHolders(members.get(i), tree.bytes(members.get(i)), own, none, byField);
        }
        return List.copyOf(byField.values());
    }

    private List<Holding> above(IntLongHashMap links, DominatorTree.Subtrees own, BitSet climbed) {
        // A hash map's order differs from run to run, and a result must not.
        int[] nodes = links.keys().toArray();
        Arrays.sort(nodes);
        Map<Integer, Holding> byField = new LinkedHashMap<>();
        int stride = 1 + nodes.length / MAX_CLIMBERS;
        for (int i = 0; i < nodes.length; i += stride) {
            addHolders(nodes[i], stride * links.get(nodes[i]), own, climbed, byField);
        }
        return List.copyOf(byField.values());
    }

    private void addHolders(
            int node, long bytes, DominatorTree.Subtrees own, BitSet climbed, Map<Integer, Holding> byField) {
        tree.forEachHolder(node, holder -> {
            int field = climbed.get(holder) ? -1 : fieldBehind(holder, node, own);
            if (field < 0 || climbed.get(lastOwner)) {
                return;
            }
            Holding holding = byField.computeIfAbsent(field, added -> new Holding(lastOwner, lastTarget));
            long added = holding.lastCounted == node ? 0 : bytes;
            holding.lastCounted = node;
            holding.bytes += added;
            holding.bytesByOwner.addTo(lastOwner, added);
        });
    }

    private boolean isOwnedByLinks(Holding holding) {
        long references = 0;
        for (IntLongCursor owner : holding.bytesByOwner) {
            references += tree.references(owner.key);
        }
        int owners = holding.bytesByOwner.size();
        return owners > 1 && references <= (long) MAX_REFERENCES_TO_A_LINK * owners;
    }

    private boolean passesOn(int holder, int node) {
        return holder != TOP
                && (tree.isContainer(holder) || (tree.type(holder) == tree.type(node) && !tree.isClass(holder)));
    }

    private int outermostAround(int inside) {
        int node = inside;
        while (outermost[node] == TOP) {
            way.add(node);
            if (passesOn(pathHolder(node), node)) {
                node = pathHolder(node);
            } else {
                outermost[node] = node;
            }
        }
        while (!way.isEmpty()) {
            outermost[way.removeLast()] = outermost[node];
        }
        return outermost[node];
    }

    private int pathHolder(int node) {
        int holder = paths.holder(tree.object(node));
        return holder == Heap.NONE ? TOP : tree.node(holder);
    }

    private FieldKey key(int owner, int target) {
        if (owner == TOP) {
            return new FieldKey(null, false, paths.rootKind(tree.object(target)));
        }
        Heap.FieldName field = tree.heap.fieldHolding(tree.object(owner), tree.object(target));
        return new FieldKey(tree.type(owner), tree.isClass(owner), field == null ? "" : field.name());
    }
}
