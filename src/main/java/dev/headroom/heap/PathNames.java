package dev.headroom.heap;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.headroom.heap.RootPath.Step;
import dev.headroom.telemetry.LeakTrace;
import java.util.ArrayList;
import java.util.List;

/** Puts the shortest path to an object into words. */
public final class PathNames {
    private static final int ROOT_END_STEPS = 10;
    private static final int OBJECT_END_STEPS = 30;

    private final Heap heap;
    private final ShortestPaths paths;
    private final RetainedSizes retained;
    private final IntObjectHashMap<HeapRoot.Kind> rootKinds = new IntObjectHashMap<>();

    public PathNames(Heap heap, ShortestPaths paths, RetainedSizes retained) {
        this.heap = heap;
        this.paths = paths;
        this.retained = retained;
        for (HeapRoot root : heap.roots()) {
            int object = heap.find(root.id());
            HeapRoot.Kind known = rootKinds.get(object);
            if (known == null || known == HeapRoot.Kind.JAVA_FRAME || !known.startsLeakTraces()) {
                rootKinds.put(object, root.kind());
            }
        }
    }

    /** The object before this one on its shortest path, or {@link Heap#NONE} for a root. */
    int holder(int object) {
        return paths.holder(object);
    }

    String rootKind(int root) {
        return rootKinds.get(root).description;
    }

    RootPath to(int object) {
        return through(paths.holder(object), object);
    }

    /** The path that ends in this reference. With {@link Heap#NONE} for a holder, the object is a root. */
    RootPath through(int holder, int object) {
        var way = IntArrayList.from(object);
        for (int step = holder; step != Heap.NONE; step = paths.holder(step)) {
            way.add(step);
        }
        List<Step> steps = new ArrayList<>();
        int omitted = 0;
        for (int i = way.size() - 1; i > 0; i--) {
            if (steps.size() >= ROOT_END_STEPS && i > OBJECT_END_STEPS) {
                omitted++;
            } else {
                Step step = step(way.get(i), way.get(i - 1));
                if (steps.isEmpty() || !step.sameReference(steps.get(steps.size() - 1))) {
                    steps.add(step);
                }
            }
        }
        return new RootPath(rootKind(way.get(way.size() - 1)), steps, omitted);
    }

    private Step step(int holder, int held) {
        HeapClass type = heap.type(holder);
        boolean isStatic = heap.kind(holder) == Heap.Kind.CLASS;
        if (heap.kind(holder) == Heap.Kind.OBJECT_ARRAY) {
            return new Step(type.name, type.name, LeakTrace.ENTRY, false, retained.bytes(holder));
        }
        Heap.FieldName field = heap.fieldHolding(holder, held);
        String implied = type.name.equals(GraphBuilder.ANIMATOR) ? "mTarget" : LeakTrace.LOCAL;
        return new Step(
                type.name,
                field == null ? type.name : field.owner(),
                field == null ? implied : field.name(),
                isStatic,
                retained.bytes(holder));
    }
}
