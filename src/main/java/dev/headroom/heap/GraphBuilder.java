package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.BitSet;

/** Reads every reference in the heap. The graph must have each one that Shark follows, or a leak would be missed. */
public final class GraphBuilder {
    /** It holds its target weakly, yet revives it on every frame. */
    static final String ANIMATOR = "android.animation.ObjectAnimator";

    private final Heap heap;
    private final ReferenceRules rules;
    private final Heap.ReferenceReader references;
    private final IntArrayList targets;
    private final BitSet lastResort = new BitSet();
    private final IntArrayList roots = new IntArrayList();
    private final IntArrayList spareRoots = new IntArrayList();

    /** References that are in no field: from a thread to its locals, and from an animator to its target. */
    private final IntObjectHashMap<IntArrayList> implied = new IntObjectHashMap<>();

    private final BitSet impliers = new BitSet();

    private GraphBuilder(Heap heap, ReferenceRules rules) {
        this.heap = heap;
        this.rules = rules;
        references = heap.references(rules);
        targets = new IntArrayList(heap.count() + heap.count() / 2);
    }

    public static ReferenceGraph build(Heap heap, ReferenceRules rules) {
        return new GraphBuilder(heap, rules).build();
    }

    private ReferenceGraph build() {
        sortRoots();
        for (int animator : heap.instances(type -> type.name.equals(ANIMATOR))) {
            int weak = heap.reference(animator, "mTarget");
            if (heap.isInstance(weak, "java.lang.ref.WeakReference")) {
                imply(animator, heap.reference(weak, "referent"));
            }
        }
        int[] starts = new int[heap.count() + 1];
        for (int object = 0; object < heap.count(); object++) {
            addReferences(object);
            starts[object + 1] = targets.size();
        }
        return new ReferenceGraph(starts, targets.buffer, lastResort, roots.toArray(), spareRoots.toArray());
    }

    /**
     * A local variable becomes a reference from its thread, so that a path names the thread. What LeakCanary would not
     * start from becomes a spare root.
     */
    private void sortRoots() {
        var threads = new IntIntHashMap();
        var ignoredThreads = new IntHashSet();
        for (HeapRoot root : heap.roots()) {
            if (root.kind() == HeapRoot.Kind.THREAD_OBJECT) {
                int thread = heap.find(root.id());
                threads.put(root.thread(), thread);
                if (thread == Heap.NONE || rules.ignoresLocalsOf(heap.text(heap.reference(thread, "name")))) {
                    ignoredThreads.add(root.thread());
                }
            }
        }
        for (HeapRoot root : heap.roots()) {
            int object = heap.find(root.id());
            boolean local = root.kind() == HeapRoot.Kind.JAVA_FRAME && threads.containsKey(root.thread());
            if (object == Heap.NONE) {
                continue;
            }
            if (!root.kind().startsLeakTraces()
                    || root.thread() == HeapRoot.UNKNOWN_THREAD
                    || (local && ignoredThreads.contains(root.thread()))) {
                spareRoots.add(object);
            } else if (local) {
                imply(threads.get(root.thread()), object);
            } else {
                roots.add(object);
            }
        }
    }

    private void imply(int holder, int target) {
        if (target != Heap.NONE) {
            if (!impliers.get(holder)) {
                impliers.set(holder);
                implied.put(holder, new IntArrayList());
            }
            implied.get(holder).add(target);
        }
    }

    private void addReferences(int object) {
        references.addTargets(object, targets);
        if (impliers.get(object)) {
            int first = targets.size();
            targets.addAll(implied.get(object));
            lastResort.set(first, targets.size());
        }
    }
}
