package dev.headroom.heap;

import static dev.headroom.heap.DominatorTree.TOP;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;

/** Merges the dominator tree by class. The biggest nodes are opened first, so the bound on nodes costs the smallest. */
public final class ClassTrees {
    private static final int MAX_NODES = 600;

    private record Branch(ClassGroup group, int depth, List<Branch> siblings, List<Branch> children) {}

    private ClassTrees() {}

    public static ClassTree of(DominatorTree tree) {
        long leastBytes = Math.max(1, tree.bytes(TOP) / ClassTree.SMALLEST_PART);
        var waiting = new PriorityQueue<Branch>(Comparator.comparingLong(branch -> -branch.group().bytes));
        List<Branch> top = new ArrayList<>();
        var roots = new IntArrayList();
        tree.forEachChild(TOP, roots::add);
        offer(ClassGroup.split(tree, roots), leastBytes, 1, top, waiting);
        for (int kept = 0; kept < MAX_NODES && !waiting.isEmpty(); kept++) {
            Branch branch = waiting.remove();
            branch.siblings().add(branch);
            IntArrayList children = childrenOutsideChain(tree, branch.group());
            if (branch.depth() < ClassTree.MAX_DEPTH) {
                offer(ClassGroup.split(tree, children), leastBytes, branch.depth() + 1, branch.children(), waiting);
            }
        }
        return new ClassTree("", false, 1, tree.bytes(TOP), finished(top));
    }

    private static void offer(
            List<ClassGroup> groups, long leastBytes, int depth, List<Branch> siblings, PriorityQueue<Branch> waiting) {
        for (ClassGroup group : groups) {
            if (group.bytes >= leastBytes) {
                waiting.add(new Branch(group, depth, siblings, new ArrayList<>()));
            }
        }
    }

    /** Children of the group's own class join it, or a linked list would be as deep as it is long. */
    private static IntArrayList childrenOutsideChain(DominatorTree tree, ClassGroup group) {
        int typeCode = tree.typeCode(group.nodes.get(0));
        var children = new IntArrayList();
        IntConsumer sort = child -> (tree.typeCode(child) == typeCode ? group.nodes : children).add(child);
        for (int i = 0; i < group.nodes.size(); i++) {
            tree.forEachChild(group.nodes.get(i), sort);
        }
        return children;
    }

    private static List<ClassTree> finished(List<Branch> branches) {
        return branches.stream()
                .map(branch -> new ClassTree(
                        branch.group().name,
                        branch.group().isStatic,
                        branch.group().nodes.size(),
                        branch.group().bytes,
                        finished(branch.children())))
                .toList();
    }
}
