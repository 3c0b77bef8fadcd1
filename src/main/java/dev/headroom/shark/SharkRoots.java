package dev.headroom.shark;

import static java.util.stream.Collectors.toSet;

import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapRoot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import shark.GcRoot;

/** The roots that Shark starts from, in its order. */
final class SharkRoots {
    private SharkRoots() {}

    /** Those that hold one of these objects. A local variable is no root if it has a thread to hold it. */
    static List<GcRoot> holding(Heap heap, BitSet objects) {
        Set<Integer> threads = heap.roots().stream()
                .filter(root -> root.kind() == HeapRoot.Kind.THREAD_OBJECT)
                .map(HeapRoot::thread)
                .collect(toSet());
        List<GcRoot> roots = new ArrayList<>();
        for (HeapRoot root : heap.roots()) {
            int object = root.kind().startsLeakTraces() ? heap.find(root.id()) : Heap.NONE;
            if (object != Heap.NONE
                    && objects.get(object)
                    && !(root.kind() == HeapRoot.Kind.JAVA_FRAME && threads.contains(root.thread()))) {
                roots.add(sharkRoot(root));
            }
        }
        // Going backwards by the name of the root's class puts threads first and local variables last.
        roots.sort(Comparator.comparing((GcRoot root) -> root.getClass().getName())
                .reversed()
                .thenComparing(root -> heap.type(heap.find(root.getId())).name));
        return roots;
    }

    private static GcRoot sharkRoot(HeapRoot root) {
        long id = root.id();
        return switch (root.kind()) {
            case JNI_GLOBAL -> new GcRoot.JniGlobal(id, 0);
            case JNI_LOCAL -> new GcRoot.JniLocal(id, 0, 0);
            case JAVA_FRAME -> new GcRoot.JavaFrame(id, root.thread(), 0);
            case NATIVE_STACK -> new GcRoot.NativeStack(id, 0);
            case STICKY_CLASS -> new GcRoot.StickyClass(id);
            case THREAD_BLOCK -> new GcRoot.ThreadBlock(id, 0);
            case MONITOR_USED -> new GcRoot.MonitorUsed(id);
            case THREAD_OBJECT -> new GcRoot.ThreadObject(id, root.thread(), 0);
            case JNI_MONITOR -> new GcRoot.JniMonitor(id, 0, 0);
            default -> new GcRoot.Unknown(id);
        };
    }
}
