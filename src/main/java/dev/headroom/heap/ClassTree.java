package dev.headroom.heap;

import dev.headroom.art.CodeNames;
import dev.headroom.mapping.Mapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A dominator tree in which siblings of one class are one node. It has names and sizes only.
 *
 * @param className empty at the top, which stands for all that is reachable
 * @param isStatic whether the node is the class itself, with its static fields, and not its instances
 * @param retainedBytes native memory included. What the children leave of it is the objects' own, or too small to keep
 * @param children the biggest first
 */
public record ClassTree(String className, boolean isStatic, long count, long retainedBytes, List<ClassTree> children) {
    /** A node is kept from one part in so many of the whole. */
    static final int SMALLEST_PART = 1000;

    static final int MAX_DEPTH = 40;

    /** The mean of several dumps' trees. Classes that compilers number anew in each build count as one. */
    public static ClassTree mean(List<ClassTree> trees) {
        long total = trees.stream().mapToLong(ClassTree::retainedBytes).sum();
        return mean(trees, trees.size(), total / SMALLEST_PART);
    }

    private static ClassTree mean(List<ClassTree> alike, int dumps, long leastSum) {
        Map<String, List<ClassTree>> childrenByName = new LinkedHashMap<>();
        for (ClassTree tree : alike) {
            for (ClassTree child : tree.children) {
                String key = child.isStatic + CodeNames.stableClass(child.className);
                childrenByName.computeIfAbsent(key, added -> new ArrayList<>()).add(child);
            }
        }
        return new ClassTree(
                alike.get(0).className,
                alike.get(0).isStatic,
                (alike.stream().mapToLong(ClassTree::count).sum() + dumps - 1) / dumps,
                sum(alike) / dumps,
                childrenByName.values().stream()
                        .filter(children -> sum(children) >= leastSum)
                        .map(children -> mean(children, dumps, leastSum))
                        .sorted(Comparator.comparingLong(child -> -child.retainedBytes))
                        .toList());
    }

    private static long sum(List<ClassTree> trees) {
        return trees.stream().mapToLong(ClassTree::retainedBytes).sum();
    }

    Stream<String> classNames() {
        return Stream.concat(Stream.of(className), children.stream().flatMap(ClassTree::classNames));
    }

    ClassTree restored(Mapping mapping) {
        return new ClassTree(
                mapping.className(className),
                isStatic,
                count,
                retainedBytes,
                children.stream().map(child -> child.restored(mapping)).toList());
    }
}
