package dev.headroom.heap;

import static dev.headroom.heap.DominatorTree.TOP;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.cursors.IntCursor;
import dev.headroom.heap.HoldingFields.Holding;
import dev.headroom.heap.Retainer.Contents;
import dev.headroom.heap.Retainer.FieldHolding;
import dev.headroom.heap.SharedSets.HeldSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what fills the heap, as groups of objects that share no byte. They are found in three rounds:
 *
 * <ol>
 *   <li>{@link SharedSets}: objects of one class that several fields hold.
 *   <li>{@link Descent}: in what remains, single objects such as a list or a cache.
 *   <li>The many small objects that only static fields and GC roots hold, added up by class.
 * </ol>
 */
public final class Retainers {
    static final int LISTED = 25;
    private static final int LISTED_HOLDERS = 20;

    /** Memory is big from one part in so many of the reachable heap. */
    static final int BIG = 500;

    /** The members of a retainer. Without holdings, they all have the same path. */
    private record Group(int number, IntArrayList members, List<Holding> holdings) {}

    private final DominatorTree tree;
    private final PathNames paths;
    private final HoldingFields fields;
    private final HeapShares shares;
    private final long bigBytes;
    private final List<Group> groups = new ArrayList<>();

    private Retainers(DominatorTree tree, PathNames paths) {
        this.tree = tree;
        this.paths = paths;
        fields = new HoldingFields(tree, paths);
        shares = new HeapShares(tree);
        bigBytes = Math.max(1, tree.bytes(TOP) / BIG);
    }

    /** The biggest first. */
    public static List<Retainer> find(DominatorTree tree, PathNames paths) {
        return new Retainers(tree, paths).find();
    }

    private List<Retainer> find() {
        var descent = new Descent(tree, tree::bytes, bigBytes);
        for (HeldSet set : SharedSets.find(tree, fields, descent.open, bigBytes)) {
            add(set.members(), set.holdings());
        }
        if (!groups.isEmpty()) {
            shares.giveWhatSetsRetain();
            long[] left = shares.bytesLeft();
            descent = new Descent(tree, node -> left[node], bigBytes);
        }
        addAlike(descent.picked);
        addByClass(descent.strays);
        List<Retainer.Size> sizes = shares.sizes();
        return groups.stream()
                .filter(group -> sizes.get(group.number()).bytes() >= bigBytes)
                .sorted(Comparator.comparingLong(
                        group -> -sizes.get(group.number()).bytes()))
                .limit(LISTED)
                .map(group -> describe(group, sizes.get(group.number())))
                .toList();
    }

    private void add(IntArrayList members, List<Holding> holdings) {
        groups.add(new Group(shares.add(members), members, holdings));
    }

    /** Objects of one class with the same path, such as the buffers of three threads, are one finding. */
    private void addAlike(IntArrayList picked) {
        Map<List<String>, IntArrayList> alike = new LinkedHashMap<>();
        Arrays.stream(picked.toArray())
                .boxed()
                .sorted(Comparator.comparingLong(node -> -tree.bytes(node)))
                .forEach(node -> {
                    Stream<String> steps =
                            paths.to(tree.object(node)).steps().stream().map(RootPath.Step::label);
                    List<String> key = Stream.concat(steps, Stream.of(tree.type(node).name))
                            .toList();
                    alike.computeIfAbsent(key, added -> new IntArrayList()).add(node);
                });
        alike.values().forEach(members -> add(members, List.of()));
    }

    private void addByClass(IntArrayList strays) {
        for (ClassGroup ofClass : ClassGroup.split(tree, strays)) {
            if (ofClass.bytes >= bigBytes) {
                List<Holding> holdings = blamed(fields.toBlame(ofClass.nodes, new BitSet()));
                long held =
                        holdings.stream().mapToLong(holding -> holding.bytes).sum();
                if (2 * held >= ofClass.bytes) {
                    add(ofClass.nodes, holdings);
                }
            }
        }
    }

    private List<Holding> blamed(List<Holding> holdings) {
        return holdings.stream()
                .filter(holding -> holding.owner == TOP || !tree.isClassLoader(holding.owner))
                .toList();
    }

    private Retainer describe(Group group, Retainer.Size size) {
        IntArrayList members = group.members();
        int first = members.get(0);
        List<Holding> holdings =
                members.size() == 1 && tree.isShared(first) ? fields.toBlame(members, new BitSet()) : group.holdings();
        return Retainer.of(
                tree.type(first).name,
                members.size(),
                size,
                tree.isContainer(first) && group.holdings().isEmpty() ? contents(members, size) : null,
                paths.to(tree.object(first)),
                named(blamed(holdings), members));
    }

    private List<FieldHolding> named(List<Holding> holdings, IntArrayList members) {
        long total = 1;
        for (IntCursor member : members) {
            total += tree.bytes(member.value);
        }
        Map<String, FieldHolding> byName = new LinkedHashMap<>();
        for (Holding holding : holdings.stream()
                .sorted(Comparator.comparingLong(holding -> -holding.bytes))
                .limit(LISTED_HOLDERS)
                .toList()) {
            RootPath path = paths.through(
                    holding.owner == TOP ? Heap.NONE : tree.object(holding.owner), tree.object(holding.target));
            // In whole percents, so that one more object in one of two lists does not swap their order.
            double share = Math.min(1, Math.round(100.0 * holding.bytes / total) / 100.0);
            byName.putIfAbsent(path.heldBy(), new FieldHolding(tree.type(holding.target).name, share, path));
        }
        return List.copyOf(byName.values());
    }

    /** The class of the elements that take most of these collections, if that is half of them. */
    private @Nullable Contents contents(IntArrayList collections, Retainer.Size size) {
        var elements = new IntArrayList();
        var pending = new IntArrayList(collections);
        while (!pending.isEmpty()) {
            tree.forEachChild(pending.removeLast(), child -> {
                if (shares.sameGroup(child, collections.get(0))) {
                    (isScaffolding(child) ? pending : elements).add(child);
                }
            });
        }
        return ClassGroup.split(tree, elements).stream()
                .filter(ofClass -> 2 * ofClass.bytes >= size.bytes())
                .findFirst()
                .map(ofClass -> new Contents(ofClass.name, ofClass.nodes.size()))
                .orElse(null);
    }

    private boolean isScaffolding(int node) {
        String name = tree.type(node).name;
        return tree.isContainer(node)
                && tree.heap.kind(tree.object(node)) != Heap.Kind.PRIMITIVE_ARRAY
                && !name.equals("java.lang.String")
                && !name.equals("android.graphics.Bitmap");
    }
}
