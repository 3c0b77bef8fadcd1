package dev.headroom.heap;

import static dev.headroom.heap.DominatorTree.TOP;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that hold a set of objects.
 *
 * <p>A reference from inside a collection counts for the field that holds the collection. A field of many small
 * objects, such as each listener's {@code this$0}, only passes the blame on: nobody can clear it, and the mistake is in
 * whatever keeps those listeners. So the search climbs from such owners to their holders, until a field belongs to one
 * object.
 */
final class HoldingFields {
    private static final int MAX_LEVELS = 8;

    /** Of more objects than this, a sample tells how much each field holds. */
    private static final int SAMPLE = 2000;

    /**
     * Reading a field's name from the dump is slow. After so many references from one class to another, the owners are
     * links whose fields will not be named, and all further references count for the last field that was read.
     */
    private static final int MAX_LOOKUPS = 200;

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

    /**
     * For a node inside a collection or a chain, the outermost node of that. Each is found once, however long it is.
     */
    private final int[] outermost;

    private final IntArrayList way = new IntArrayList();

    private final LongIntHashMap fieldsByReference = new LongIntHashMap();
    private final LongIntHashMap lookupsByClasses = new LongIntHashMap();
    private final LongIntHashMap fieldsByClasses = new LongIntHashMap();

    /** The ends of the reference that {@link #fieldBehind} has last blamed. */
    private int lastOwner;

    private int lastTarget;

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
        lastOwner = owner;
        lastTarget = target;
        return fieldNumber(owner, target);
    }

    private int fieldNumber(int owner, int target) {
        long classes = pair(tree.typeCode(owner), tree.typeCode(target));
        boolean ofInstance = owner != TOP && !tree.isClass(owner);
        int field = ofInstance ? fieldsByClasses.getOrDefault(classes, -1) : -1;
        if (field < 0) {
            field = fieldsByReference.getOrDefault(pair(owner, target), -1);
        }
        if (field < 0) {
            field = fieldNumbers.computeIfAbsent(key(owner, target), added -> fieldNumbers.size());
            fieldsByReference.put(pair(owner, target), field);
            if (ofInstance && lookupsByClasses.addTo(classes, 1) == MAX_LOOKUPS) {
                fieldsByClasses.put(classes, field);
            }
        }
        return field;
    }

    private static long pair(int high, int low) {
        return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
    }

    /** The objects whose fields are nearest to the members. */
    void forEachOwner(IntArrayList members, IntConsumer action) {
        DominatorTree.Subtrees own = subtrees(members);
        for (int i = 0; i < members.size(); i++) {
            int member = members.get(i);
            tree.forEachHolder(member, holder -> {
                if (fieldBehind(holder, member, own) >= 0) {
                    action.accept(lastOwner);
                }
            });
        }
    }

    /** The fields nearest to the members, whoever owns them. */
    List<Holding> nearest(IntArrayList members, BitSet witnesses) {
        return holdersOf(members, tree::bytes, witnesses, subtrees(members), new BitSet());
    }

    /**
     * The fields that are to blame for the members.
     *
     * @param witnesses members that no sample may leave out, as they may be all that a field holds
     */
    List<Holding> toBlame(IntArrayList members, BitSet witnesses) {
        DominatorTree.Subtrees own = subtrees(members);
        var climbed = new BitSet();
        List<Holding> found = new ArrayList<>();
        List<Holding> level = holdersOf(members, tree::bytes, witnesses, own, climbed);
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
            // A hash map's order differs from run to run, and a result must not.
            int[] nodes = links.keys().toArray();
            Arrays.sort(nodes);
            level = holdersOf(IntArrayList.from(nodes), links::get, new BitSet(), own, climbed);
        }
        return found;
    }

    private DominatorTree.Subtrees subtrees(IntArrayList members) {
        DominatorTree.Subtrees subtrees = tree.new Subtrees();
        subtrees.addAll(members);
        return subtrees;
    }

    /** The sample is of bytes and not of objects: a node is taken with a chance that goes by its size. */
    private List<Holding> holdersOf(
            IntArrayList nodes, IntToLongFunction bytes, BitSet witnesses, DominatorTree.Subtrees own, BitSet climbed) {
        long total = 0;
        for (int i = 0; i < nodes.size(); i++) {
            total += bytes.applyAsLong(nodes.get(i));
        }
        long step = nodes.size() <= SAMPLE ? 0 : total / SAMPLE + 1;
        var random = new SplittableRandom(0);
        Map<Integer, Holding> byField = new LinkedHashMap<>();
        // The bytes since the last node that was taken, for which the next one stands.
        long passed = 0;
        long due = 0;
        for (int i = 0; i < nodes.size(); i++) {
            int node = nodes.get(i);
            passed += bytes.applyAsLong(node);
            if (passed >= due || i == nodes.size() - 1) {
                addHolders(node, passed, own, climbed, byField);
                passed = 0;
                // An even step could fall in with a list that has every other object.
                due = random.nextLong(2 * step + 1);
            } else if (witnesses.get(node)) {
                addHolders(node, 0, own, climbed, byField);
            }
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
        return holder != TOP && (tree.isContainer(holder) || tree.typeCode(holder) == tree.typeCode(node));
    }

    private int outermostAround(int inside) {
        int node = inside;
        while (outermost[node] == TOP) {
            way.add(node);
            int holder = pathHolder(node);
            if (passesOn(holder, node)) {
                node = holder;
            } else {
                outermost[node] = node;
            }
        }
        while (!way.isEmpty()) {
            outermost[way.removeLast()] = outermost[node];
        }
        return outermost[node];
    }

    /** A holder that is nearer to the roots. Mostly the dominator is one, which is quicker to find than the path. */
    private int pathHolder(int node) {
        int parent = tree.parent(node);
        for (int i = Math.min(tree.references(node), MAX_REFERENCES_TO_A_LINK) - 1; i >= 0; i--) {
            if (tree.holder(node, i) == parent) {
                return parent;
            }
        }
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
