package dev.headroom.shark;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.heap.Heap;
import dev.headroom.hprof.HprofClass;
import dev.headroom.hprof.HprofHeap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kotlin.sequences.Sequence;
import shark.HeapObject;
import shark.internal.Reference;
import shark.internal.ReferenceReader;

/** The objects on the paths to the leaks, and the references among them. These are all that Shark's search is shown. */
final class LeakPaths implements ReferenceReader<HeapObject> {
    /** Shark recurses once for each step of a path, and its stack gives out at about this depth. */
    static final int MAX_LENGTH = 10_000;

    /** Of a longer stretch, so many references stay at either end. */
    private static final int KEPT_LINKS = 3;

    final BitSet objects = new BitSet();

    private final HprofHeap heap;
    private final SharkReferences references;

    /** A reference to the first object that an overlong stretch leaves out leads instead to where that goes on. */
    private final Map<Integer, List<Integer>> leaps = new HashMap<>();

    LeakPaths(HprofHeap heap, SharkReferences references, PathSearch search) {
        this.heap = heap;
        this.references = references;
        for (int leak : search.found()) {
            // From the leak up to its root, or to where it joins the path of another.
            var stretch = new IntArrayList();
            for (int object = leak; object != Heap.NONE && !objects.get(object); object = search.holder(object)) {
                stretch.add(object);
            }
            if (stretch.size() > MAX_LENGTH) {
                skipMiddle(stretch);
            }
            for (int i = 0; i < stretch.size(); i++) {
                objects.set(stretch.get(i));
            }
        }
    }

    boolean shortened() {
        return !leaps.isEmpty();
    }

    /** The leap ends at an object of the class that the reference held before, if one is near the leak. */
    private void skipMiddle(IntArrayList stretch) {
        int firstSkipped = stretch.size() - 2 - KEPT_LINKS;
        int end = KEPT_LINKS;
        while (end < MAX_LENGTH / 2 && heap.type(stretch.get(end)) != heap.type(stretch.get(firstSkipped))) {
            end++;
        }
        leaps.computeIfAbsent(stretch.get(firstSkipped), first -> new ArrayList<>())
                .add(stretch.get(end));
        stretch.removeRange(end + 1, firstSkipped + 1);
    }

    @Override
    public Sequence<Reference> read(HeapObject source) {
        List<Reference> onPaths = new ArrayList<>();
        references.list(heap.find(source.getObjectId()), (held, link, index) -> {
            if (held != Heap.NONE && objects.get(held)) {
                onPaths.add(reference(held, link, index));
            }
            if (shortened()) {
                leaps.getOrDefault(held, List.of()).forEach(end -> onPaths.add(reference(end, link, index)));
            }
        });
        return onPaths::iterator;
    }

    private Reference reference(int held, Link link, int index) {
        return new Reference(
                heap.id(held),
                link.lastResort(),
                () -> new Reference.LazyDetails(
                        requireNonNullElse(link.name(), Integer.toString(index)),
                        ((HprofClass) link.owner()).record.id(),
                        link.location(),
                        link.knownLeak(),
                        false));
    }
}
