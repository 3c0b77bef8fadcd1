package dev.headroom.heap;

import static dev.headroom.heap.DominatorTree.TOP;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.cursors.IntCursor;
import java.util.BitSet;
import java.util.function.IntToLongFunction;

/**
 * Walks down the dominator tree to the single objects where memory piles up. The top of the tree says little: a class
 * loader retains every static field. So an object gives way to its big parts, and is picked only for a big remainder.
 *
 * <p>The walk stops where a part would explain less than the whole. A thousand entries of a list are one finding, the
 * list, unless a single entry is most of it. A chain or a tree of one class is named at its start.
 */
final class Descent {
    private static final int MAX_DEPTH = 200;

    /** The nodes whose children were looked at. */
    final BitSet open = new BitSet();

    final IntArrayList picked = new IntArrayList();

    /** The small children of classes, class loaders and GC roots, none of which can be blamed for them. */
    final IntArrayList strays = new IntArrayList();

    private final DominatorTree tree;
    private final IntToLongFunction bytes;
    private final long bigBytes;
    private final IntArrayList above = new IntArrayList();

    /** {@code bytes} tells what a node retains that still wants an explanation. */
    Descent(DominatorTree tree, IntToLongFunction bytes, long bigBytes) {
        this.tree = tree;
        this.bytes = bytes;
        this.bigBytes = bigBytes;
        passThrough(TOP, false);
    }

    /** Returns how much of the node is explained, by picking it or its parts. */
    private long descend(int node) {
        above.add(node);
        long explained;
        if (tree.isClass(node) || tree.isClassLoader(node)) {
            explained = passThrough(node, tree.isClassLoader(node));
        } else {
            explained = 0;
            for (IntCursor part : tree.isContainer(node) ? standingOut(node) : bigChildren(node)) {
                explained += mayEnter(part.value) ? descend(part.value) : 0;
            }
            if (bytes.applyAsLong(node) - explained >= bigBytes) {
                picked.add(node);
                explained = bytes.applyAsLong(node);
            }
        }
        above.removeLast();
        return explained;
    }

    /** A loader's collections are bookkeeping, as it is itself. */
    private long passThrough(int start, boolean isLoader) {
        var pending = IntArrayList.from(start);
        var parts = new IntArrayList();
        while (!pending.isEmpty()) {
            int node = pending.removeLast();
            open.set(node);
            tree.forEachChild(node, child -> {
                if (bytes.applyAsLong(child) == 0) {
                    return;
                }
                boolean big = bytes.applyAsLong(child) >= bigBytes;
                if (isLoader && tree.isContainer(child) && !isSharedByOthers(child)) {
                    pending.add(child);
                } else if (big) {
                    parts.add(child);
                } else if (tree.isClass(child)) {
                    pending.add(child);
                } else if (!tree.isClassLoader(child)) {
                    strays.add(child);
                }
            });
        }
        long explained = 0;
        for (IntCursor part : parts) {
            explained += above.size() < MAX_DEPTH ? descend(part.value) : 0;
        }
        return explained;
    }

    /** Whether it hangs from its parent only because several fields further down hold it, or is a static field's. */
    private boolean isSharedByOthers(int node) {
        for (int i = 0; i < tree.references(node); i++) {
            if (tree.holder(node, i) == tree.parent(node)) {
                return tree.isClass(tree.parent(node));
            }
        }
        return true;
    }

    /** A class that comes again marks a chain or a tree. */
    private boolean mayEnter(int part) {
        if (!tree.isContainer(part) && !tree.isClass(part)) {
            for (IntCursor other : above) {
                if (tree.type(other.value) == tree.type(part) && !tree.isClass(other.value)) {
                    return false;
                }
            }
        }
        return above.size() < MAX_DEPTH;
    }

    /** A collection is one finding. Only the classes in it stand out, and an element that is most of it. */
    private IntArrayList standingOut(int container) {
        var found = new IntArrayList();
        IntArrayList pending = bigChildren(container);
        while (!pending.isEmpty()) {
            int inside = pending.removeLast();
            if (tree.isContainer(inside)) {
                pending.addAll(bigChildren(inside));
            } else if (tree.isClass(inside) || bytes.applyAsLong(inside) > bytes.applyAsLong(container) / 2) {
                found.add(inside);
            }
        }
        return found;
    }

    private IntArrayList bigChildren(int node) {
        open.set(node);
        var children = new IntArrayList(1);
        tree.forEachChild(node, child -> {
            if (bytes.applyAsLong(child) >= bigBytes) {
                children.add(child);
            }
        });
        return children;
    }
}
