package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapRoot;
import dev.headroom.heap.HeapRoot.Kind;
import dev.headroom.heap.ReferenceRules;
import dev.headroom.shark.LibraryLeaks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the path that LeakCanary would show to each leaking object. Reports are grouped by their path, so where two lead
 * to an object, the choice must be LeakCanary's.
 *
 * <p>Its search is breadth-first, with the roots in a fixed order, an object's fields in the order of their names, and
 * one step through a collection. Local variables and the references that are known to leak in Android are put off
 * until nothing else is left, so that they are blamed only if there is no other way.
 */
final class LeakPaths {
    /** The roots that it starts from, in its order. */
    private static final List<Kind> ROOT_ORDER = List.of(
            Kind.THREAD_OBJECT,
            Kind.THREAD_BLOCK,
            Kind.STICKY_CLASS,
            Kind.NATIVE_STACK,
            Kind.MONITOR_USED,
            Kind.JNI_MONITOR,
            Kind.JNI_LOCAL,
            Kind.JNI_GLOBAL,
            Kind.JAVA_FRAME);

    private static final int UNSEEN = -2;

    private final PerfettoHeap heap;
    private final GraphObjects objects;
    private final LibraryLeaks libraryLeaks;
    private final StrongReferences strong;
    private final CollectionElements elements;
    private final BitSet leaking;

    /** The objects whose path passes a leaking one. */
    private final BitSet behindLeak = new BitSet();

    /** By object: the one before it on its path, or {@link Heap#NONE} for a root. */
    private final int[] holders;

    /** By object: the number of the field that holds it, or for a root its place in {@link #ROOT_ORDER}. */
    private final int[] links;

    /** An object, or the complement of one whose runtime references are next. */
    private final IntArrayList queue = new IntArrayList();

    /** Triples of a holder, a link and an object. */
    private final IntArrayList postponed = new IntArrayList();

    private final LongArrayList sortedReferences = new LongArrayList();
    private boolean postponing = true;
    private int visited;
    private int unreached;

    LeakPaths(PerfettoHeap heap, ReferenceRules rules, LibraryLeaks libraryLeaks, BitSet leaking) {
        this.heap = heap;
        this.libraryLeaks = libraryLeaks;
        this.leaking = leaking;
        objects = heap.objects;
        strong = new StrongReferences(heap, rules);
        elements = new CollectionElements(heap);
        holders = new int[heap.count()];
        links = new int[heap.count()];
        Arrays.fill(holders, UNSEEN);
        unreached = leaking.cardinality();
        offerRoots();
        visitQueued();
        postponing = false;
        for (int i = 0; i < postponed.size(); i += 3) {
            offer(postponed.get(i), postponed.get(i + 1), postponed.get(i + 2), false);
        }
        visitQueued();
    }

    /** Whether a path leads to this leaking object that passes no other. If one does, the leak is the other's. */
    boolean leadsDirectlyTo(int object) {
        return holders[object] != UNSEEN && !behindLeak.get(object);
    }

    int holder(int object) {
        return holders[object];
    }

    /** The number of the field in which its holder has the object. */
    int field(int object) {
        return links[object];
    }

    Kind rootKind(int root) {
        return ROOT_ORDER.get(links[root]);
    }

    /** The known leak that the link to this object on its path is, if any. */
    LibraryLeaks.@Nullable Known knownLeak(int object) {
        return knownLeak(holders[object], links[object], object);
    }

    private LibraryLeaks.@Nullable Known knownLeak(int holder, int link, int object) {
        if (holder == Heap.NONE) {
            return ROOT_ORDER.get(link) == Kind.JNI_GLOBAL ? libraryLeaks.ofNativeGlobal(heap.type(object)) : null;
        }
        return libraryLeaks.ofField(heap.type(holder), heap.fields.get(link).name(), objects.classObjects.get(holder));
    }

    private void offerRoots() {
        heap.roots().stream()
                .filter(root -> root.kind().startsLeakTraces() && heap.find(root.id()) != Heap.NONE)
                .sorted(Comparator.<HeapRoot>comparingInt(root -> ROOT_ORDER.indexOf(root.kind()))
                        .thenComparing(root -> heap.type(heap.find(root.id())).name))
                .forEachOrdered(root -> offer(
                        Heap.NONE,
                        ROOT_ORDER.indexOf(root.kind()),
                        heap.find(root.id()),
                        root.kind() == Kind.JAVA_FRAME));
    }

    private void visitQueued() {
        while (visited < queue.size() && unreached > 0) {
            int next = queue.get(visited++);
            if (next < 0) {
                offerRuntimeReferences(~next);
            } else {
                visit(next);
            }
        }
    }

    private void visit(int holder) {
        IntArrayList held = elements.of(holder);
        for (int i = 0; i < held.size(); i++) {
            offer(holder, GraphFields.ENTRY, held.get(i), false);
        }
        boolean hasRuntimeReferences = false;
        sortedReferences.elementsCount = 0;
        for (int i = objects.starts[holder]; i < objects.ends[holder]; i++) {
            int field = objects.fields.get(i);
            if (field == GraphFields.RUNTIME) {
                hasRuntimeReferences = true;
            } else if (holders[objects.targets.get(i)] == UNSEEN && strong.isStrong(holder, field)) {
                sortedReferences.add((long) field << Integer.SIZE | i);
            }
        }
        Arrays.sort(sortedReferences.buffer, 0, sortedReferences.size());
        for (int i = 0; i < sortedReferences.size(); i++) {
            int reference = (int) sortedReferences.get(i);
            offer(holder, objects.fields.get(reference), objects.targets.get(reference), false);
        }
        // An hprof has these in an array of their own, so they are one step further away.
        if (hasRuntimeReferences) {
            queue.add(~holder);
        }
        if (heap.type(holder).name.equals("android.animation.ObjectAnimator")) {
            offerAnimatedTarget(holder);
        }
    }

    private void offerRuntimeReferences(int holder) {
        for (int i = objects.starts[holder]; i < objects.ends[holder]; i++) {
            if (objects.fields.get(i) == GraphFields.RUNTIME) {
                offer(holder, GraphFields.RUNTIME, objects.targets.get(i), false);
            }
        }
    }

    /** An animator holds its target weakly, yet revives it on every frame. */
    private void offerAnimatedTarget(int animator) {
        for (int i = objects.starts[animator]; i < objects.ends[animator]; i++) {
            int field = objects.fields.get(i);
            int target = heap.reference(objects.targets.get(i), "referent");
            if (heap.fields.get(field).name().equals("mTarget") && target != Heap.NONE) {
                offer(animator, field, target, true);
            }
        }
    }

    private void offer(int holder, int link, int object, boolean lastResort) {
        if (holders[object] != UNSEEN) {
            return;
        }
        if (postponing && (lastResort || knownLeak(holder, link, object) != null)) {
            postponed.add(holder, link);
            postponed.add(object);
            return;
        }
        holders[object] = holder;
        links[object] = link;
        queue.add(object);
        if (holder != Heap.NONE && (leaking.get(holder) || behindLeak.get(holder))) {
            behindLeak.set(object);
        }
        if (leaking.get(object)) {
            unreached--;
        }
    }
}
