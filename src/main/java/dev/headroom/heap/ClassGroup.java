package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Nodes of the dominator tree that are instances of one class, or else that class itself. */
final class ClassGroup {
    final String name;
    final boolean isStatic;
    final IntArrayList nodes = new IntArrayList();

    /** The sum of what each retains. */
    long bytes;

    private ClassGroup(String name, boolean isStatic) {
        this.name = name;
        this.isStatic = isStatic;
    }

    /** The biggest first. */
    static List<ClassGroup> split(DominatorTree tree, IntArrayList nodes) {
        var byClass = new IntObjectHashMap<ClassGroup>();
        List<ClassGroup> groups = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            int node = nodes.get(i);
            ClassGroup group = byClass.get(tree.typeCode(node));
            if (group == null) {
                group = new ClassGroup(tree.type(node).name, tree.isClass(node));
                byClass.put(tree.typeCode(node), group);
                groups.add(group);
            }
            group.nodes.add(node);
            group.bytes += tree.bytes(node);
        }
        groups.sort(Comparator.comparingLong((ClassGroup group) -> -group.bytes).thenComparing(group -> group.name));
        return groups;
    }
}
