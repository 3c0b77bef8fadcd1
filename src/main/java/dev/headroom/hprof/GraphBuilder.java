package dev.headroom.hprof;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.headroom.hprof.HprofClass.Field;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reads every reference in the heap. The graph must have each one that Shark follows, or a leak would be missed. */
final class GraphBuilder {
    /** It holds its target weakly, yet revives it on every frame. */
    static final String ANIMATOR = "android.animation.ObjectAnimator";

    private final HprofHeap heap;
    private final IgnoredReferences ignored;
    private final int[] @Nullable [] offsetsByType;
    private final IntArrayList targets;
    private final BitSet lastResort = new BitSet();
    private final IntArrayList roots = new IntArrayList();
    private final IntArrayList spareRoots = new IntArrayList();

    /** References that are in no field: from a thread to its locals, and from an animator to its target. */
    private final IntObjectHashMap<IntArrayList> implied = new IntObjectHashMap<>();

    private final BitSet impliers = new BitSet();

    private GraphBuilder(HprofHeap heap, IgnoredReferences ignored) {
        this.heap = heap;
        this.ignored = ignored;
        offsetsByType = new int[heap.classes.size()][];
        targets = new IntArrayList(heap.count() + heap.count() / 2);
    }

    static ReferenceGraph build(HprofHeap heap, IgnoredReferences ignored) {
        return new GraphBuilder(heap, ignored).build();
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

    private void sortRoots() {
        var threads = new IntIntHashMap();
        var ignoredThreads = new IntHashSet();
        for (HeapRoot root : heap.roots) {
            if (root.kind() == HeapRoot.Kind.THREAD_OBJECT) {
                int thread = heap.find(root.id());
                threads.put(root.thread(), thread);
                if (thread == HprofHeap.NONE || ignored.ignoresLocalsOf(heap.text(heap.reference(thread, "name")))) {
                    ignoredThreads.add(root.thread());
                }
            }
        }
        for (HeapRoot root : heap.roots) {
            int object = heap.find(root.id());
            boolean local = root.kind() == HeapRoot.Kind.JAVA_FRAME && threads.containsKey(root.thread());
            if (object == HprofHeap.NONE) {
                continue;
            }
            if (!root.kind().knownToShark() || (local && ignoredThreads.contains(root.thread()))) {
                spareRoots.add(object);
            } else if (local) {
                imply(threads.get(root.thread()), object);
            } else {
                roots.add(object);
            }
        }
    }

    private void imply(int holder, int target) {
        if (target != HprofHeap.NONE) {
            if (!impliers.get(holder)) {
                impliers.set(holder);
                implied.put(holder, new IntArrayList());
            }
            implied.get(holder).add(target);
        }
    }

    private void addReferences(int object) {
        byte tag = heap.tag(object);
        if (tag == HprofBytes.INSTANCE) {
            int start = heap.contentStart(object);
            for (int offset : offsets(heap.type(object))) {
                add(start + offset);
            }
        } else if (tag == HprofBytes.OBJECT_ARRAY) {
            int start = heap.contentStart(object);
            int end = start + heap.contentSize(object);
            for (int position = start; position < end; position += heap.bytes.idSize) {
                add(position);
            }
        } else if (tag == HprofBytes.CLASS) {
            addStatics(heap.type(object));
        }
        if (impliers.get(object)) {
            int first = targets.size();
            targets.addAll(implied.get(object));
            lastResort.set(first, targets.size());
        }
    }

    private void addStatics(HprofClass type) {
        for (Field field : type.statics) {
            if (field.isReference()) {
                add(field.offset());
            }
        }
    }

    private void add(int position) {
        int target = heap.referenceAt(position);
        if (target != HprofHeap.NONE) {
            targets.add(target);
        }
    }

    private int[] offsets(HprofClass type) {
        int[] offsets = offsetsByType[type.index];
        if (offsets == null) {
            offsets =
                    ignored.strongFields(type).stream().mapToInt(Field::offset).toArray();
            offsetsByType[type.index] = offsets;
        }
        return offsets;
    }
}
