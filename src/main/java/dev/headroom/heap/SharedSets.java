package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.cursors.IntCursor;
import dev.headroom.art.CodeNames;
import dev.headroom.art.Containers;
import dev.headroom.heap.HoldingFields.Holding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the objects of one class that several fields hold, such as screens in both a listener list and a back stack.
 *
 * <p>Neither list dominates such a screen, so the dominator tree hangs it from whatever is above both, often a class
 * loader. Here those objects are added up by class. A class with enough of them is split by who holds them: two objects
 * belong together if a field holds both, directly or through others of the set. So byte arrays that two lists share are
 * not confused with those that two other lists share.
 */
final class SharedSets {
    /** Stands for the fields that members of a set have for each other. Other fields follow it, by their numbers. */
    private static final int EACH_OTHER = 0;

    private static final int WITNESSES_PER_FIELD = 8;

    /** Objects of one class, and the fields that hold them. */
    record HeldSet(IntArrayList members, List<Holding> holdings) {}

    private final DominatorTree tree;
    private final HoldingFields fields;
    private final long bigBytes;
    private final BitSet shared = new BitSet();

    /** Objects that may be small by themselves, but share something big. */
    private final BitSet sharers = new BitSet();

    /** The first few objects that each field holds. */
    private final BitSet witnesses = new BitSet();

    private final Set<HeapClass> sharerClasses = new LinkedHashSet<>();
    private final DominatorTree.Subtrees taken;
    private final List<HeldSet> found = new ArrayList<>();
    private final IntArrayList nearestFields = new IntArrayList();

    /**
     * By the index of one of the app's classes, its instances. Dozens may be examined, so one pass finds those of all.
     */
    private final IntObjectHashMap<IntArrayList> appInstances = new IntObjectHashMap<>();

    private SharedSets(DominatorTree tree, HoldingFields fields, long bigBytes) {
        this.tree = tree;
        this.fields = fields;
        this.bigBytes = bigBytes;
        taken = tree.new Subtrees();
    }

    /** Looks among the children of the {@code open} nodes. What is shared further down is part of a larger finding. */
    static List<HeldSet> find(DominatorTree tree, HoldingFields fields, BitSet open, long bigBytes) {
        var sets = new SharedSets(tree, fields, bigBytes);
        // A set that lies within another's members is smaller, so it comes later and finds its objects taken.
        for (ClassGroup ofClass : ClassGroup.split(tree, sets.sharedAmong(open))) {
            if (ofClass.bytes >= bigBytes && sets.canBeMembers(ofClass.nodes)) {
                sets.examine(tree.type(ofClass.nodes.get(0)), ofClass.nodes);
            }
        }
        sets.sharerClasses.forEach(type -> sets.examine(type, new IntArrayList()));
        return sets.found;
    }

    private IntArrayList sharedAmong(BitSet open) {
        var nodes = new IntArrayList();
        for (int node = 1; node < tree.nodes(); node++) {
            if (tree.references(node) > 1
                    && open.get(tree.parent(node))
                    && !tree.isClass(node)
                    && tree.isShared(node)) {
                shared.set(node);
                nodes.add(node);
            }
        }
        return nodes;
    }

    /** The entries of a linked map hold each other, which makes nothing shared. */
    private boolean canBeMembers(IntArrayList ofOneClass) {
        int any = ofOneClass.get(0);
        boolean isEntry = tree.isContainer(any) && tree.type(any).name.matches(".*\\$\\w*(Node|Entry|Link)");
        return ofOneClass.size() > 1 && !isEntry && !tree.isClassLoader(any);
    }

    private void examine(HeapClass type, IntArrayList sharedOnes) {
        IntArrayList candidates = isAppClass(type) ? withThoseInCollections(type) : sharedOnes;
        for (IntArrayList group : groupByFields(candidates)) {
            IntArrayList members = withoutGiant(group);
            if (members.size() > 1 && sharesMuch(members) && !blameOwners(type, members)) {
                List<Holding> holdings = fields.toBlame(members, witnesses);
                if (holdings.size() > 1) {
                    found.add(new HeldSet(members, holdings));
                    taken.addAll(members);
                }
            }
        }
    }

    /**
     * Where two lists overlap, the screens that only one has are part of the same story. That is not so for strings or
     * arrays, of which a cache may have a million and share a few.
     */
    private IntArrayList withThoseInCollections(HeapClass type) {
        var nodes = new IntArrayList();
        for (IntCursor instance : instancesOf(type)) {
            int node = instance.value;
            if (shared.get(node) || sharers.get(node) || isElement(node)) {
                nodes.add(node);
            }
        }
        return nodes;
    }

    private IntArrayList instancesOf(HeapClass appClass) {
        if (appInstances.isEmpty()) {
            var isApps = new BitSet();
            tree.heap.classes().forEach(type -> isApps.set(type.index, isAppClass(type)));
            isApps.stream().forEach(index -> appInstances.put(index, new IntArrayList(0)));
            for (int node = 1; node < tree.nodes(); node++) {
                if (!tree.isClass(node) && isApps.get(tree.typeCode(node))) {
                    appInstances.get(tree.typeCode(node)).add(node);
                }
            }
        }
        return appInstances.get(appClass.index);
    }

    private boolean isElement(int node) {
        return tree.parent(node) != DominatorTree.TOP && tree.isContainer(tree.parent(node));
    }

    /** The connected parts of the graph of objects and fields, by union-find over the fields. */
    private Collection<IntArrayList> groupByFields(IntArrayList candidates) {
        DominatorTree.Subtrees own = tree.new Subtrees();
        var members = new IntArrayList();
        for (IntCursor node : candidates) {
            if (!taken.contains(node.value) && !own.contains(node.value)) {
                own.add(node.value);
                members.add(node.value);
            }
        }
        var joined = new IntIntHashMap();
        var references = new IntIntHashMap();
        int[] firstFields = new int[members.size()];
        Arrays.setAll(firstFields, i -> joinFields(members.get(i), own, joined, references));
        Map<Integer, IntArrayList> groups = new LinkedHashMap<>();
        for (int i = 0; i < firstFields.length; i++) {
            groups.computeIfAbsent(leader(joined, firstFields[i]), leader -> new IntArrayList())
                    .add(members.get(i));
        }
        return groups.values();
    }

    /** Joins all the fields that hold the node, and returns one of them. {@code references} counts each field's. */
    private int joinFields(int node, DominatorTree.Subtrees own, IntIntHashMap joined, IntIntHashMap references) {
        nearestFields.clear();
        tree.forEachHolder(node, holder -> nearestFields.add(EACH_OTHER + 1 + fields.fieldBehind(holder, node, own)));
        int first = leader(joined, nearestFields.get(0));
        for (int i = 0; i < nearestFields.size(); i++) {
            if (references.addTo(nearestFields.get(i), 1) <= WITNESSES_PER_FIELD) {
                witnesses.set(node);
            }
            int field = leader(joined, nearestFields.get(i));
            if (field != first) {
                joined.put(field, first);
            }
        }
        return first;
    }

    private static int leader(IntIntHashMap joined, int field) {
        int leader = field;
        while (joined.containsKey(leader)) {
            leader = joined.get(leader);
        }
        for (int step = field; step != leader; ) {
            step = joined.put(step, leader);
        }
        return leader;
    }

    /** An object that is most of its set, such as the one Activity in use, is better explained by its own parts. */
    private IntArrayList withoutGiant(IntArrayList group) {
        long total = 0;
        int biggest = 0;
        for (int i = 0; i < group.size(); i++) {
            total += tree.bytes(group.get(i));
            biggest = tree.bytes(group.get(i)) > tree.bytes(group.get(biggest)) ? i : biggest;
        }
        if (3 * tree.bytes(group.get(biggest)) > 2 * total) {
            group.removeAt(biggest);
        }
        return group;
    }

    private boolean sharesMuch(IntArrayList members) {
        long bytes = 0;
        for (IntCursor node : members) {
            if (sharers.get(node.value)) {
                return true;
            }
            bytes += shared.get(node.value) ? tree.bytes(node.value) : 0;
        }
        return bytes >= bigBytes;
    }

    /** Arrays that only screens share are those screens' memory, and the screens are what a reader knows. */
    private boolean blameOwners(HeapClass type, IntArrayList members) {
        List<Holding> nearest = isAppClass(type) ? List.of() : fields.nearest(members, witnesses);
        if (nearest.isEmpty() || nearest.stream().anyMatch(holding -> holding.bytesByOwner.size() < 2)) {
            return false;
        }
        HeapClass ownerType = tree.type(nearest.get(0).owner);
        if (!isAppClass(ownerType) || nearest.stream().anyMatch(holding -> tree.type(holding.owner) != ownerType)) {
            return false;
        }
        fields.forEachOwner(
                members, owner -> sharers.set(owner, owner != DominatorTree.TOP && tree.type(owner) == ownerType));
        sharerClasses.add(ownerType);
        return true;
    }

    private static boolean isAppClass(HeapClass type) {
        return !CodeNames.isPlatform(type.name) && !type.isA(Containers::holdsBulk);
    }
}
