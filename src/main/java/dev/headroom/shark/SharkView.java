package dev.headroom.shark;

import dev.headroom.heap.HeapRoot;
import dev.headroom.hprof.HprofHeap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kotlin.sequences.Sequence;
import org.jspecify.annotations.Nullable;
import shark.GcRoot;
import shark.GraphContext;
import shark.HeapGraph;
import shark.HeapObject;
import shark.HeapObject.HeapClass;
import shark.HeapObject.HeapInstance;
import shark.HeapObject.HeapObjectArray;
import shark.HeapObject.HeapPrimitiveArray;
import shark.OnAnalysisProgressListener;

/**
 * The heap as Shark's analyser sees it. While it searches, an object that leads to no leak is a dead end. The others
 * are visited in the same order as ever, so the paths are the same.
 */
public final class SharkView implements HeapGraph {
    private final HprofHeap heap;
    private final HeapGraph graph;
    private final HeapObject deadEnd;
    private final ObjectsLeadingToLeaks leads;
    private final int[] watchers;
    private final List<GcRoot> roots = new ArrayList<>();
    private boolean searching;
    private int lookups;

    /**
     * Makes a view.
     *
     * @param watchers LeakCanary's weak references, the only instances that the analyser lists
     */
    SharkView(HprofHeap heap, HeapGraph graph, long deadEndId, ObjectsLeadingToLeaks leads, int[] watchers) {
        this.heap = heap;
        this.graph = graph;
        this.leads = leads;
        this.watchers = watchers;
        deadEnd = graph.findObjectById(deadEndId);
        for (HeapRoot root : heap.roots()) {
            // Every thread stays, since a local variable without its thread would become a root of its own.
            if (root.kind().startsLeakTraces()
                    && (root.kind() == HeapRoot.Kind.THREAD_OBJECT || leads.contains(heap.find(root.id())))) {
                roots.add(sharkRoot(root));
            }
        }
    }

    void onStep(OnAnalysisProgressListener.Step step) {
        searching = step == OnAnalysisProgressListener.Step.FINDING_PATHS_TO_RETAINED_OBJECTS;
    }

    @Override
    public HeapObject findObjectById(long id) {
        if (!searching) {
            return graph.findObjectById(id);
        }
        int object = heap.find(id);
        boolean worthVisiting = leads.contains(object);
        // Shark looks each root up once to sort them. Every later lookup is a visit.
        if (++lookups > roots.size() && worthVisiting) {
            leads.visited(object);
        }
        return worthVisiting ? graph.findObjectById(id) : deadEnd;
    }

    @Override
    public List<GcRoot> getGcRoots() {
        return roots;
    }

    @Override
    public Sequence<HeapInstance> getInstances() {
        return () -> Arrays.stream(watchers)
                .mapToObj(watcher -> (HeapInstance) graph.findObjectById(heap.id(watcher)))
                .iterator();
    }

    /** Shark sizes its set of visited objects by this. Most searches end early, and the set can grow. */
    @Override
    public int getInstanceCount() {
        return roots.size();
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

    // The rest is passed on.

    @Override
    public int getIdentifierByteSize() {
        return graph.getIdentifierByteSize();
    }

    @Override
    public GraphContext getContext() {
        return graph.getContext();
    }

    @Override
    public int getObjectCount() {
        return graph.getObjectCount();
    }

    @Override
    public int getClassCount() {
        return graph.getClassCount();
    }

    @Override
    public int getObjectArrayCount() {
        return graph.getObjectArrayCount();
    }

    @Override
    public int getPrimitiveArrayCount() {
        return graph.getPrimitiveArrayCount();
    }

    @Override
    public Sequence<HeapObject> getObjects() {
        return graph.getObjects();
    }

    @Override
    public Sequence<HeapClass> getClasses() {
        return graph.getClasses();
    }

    @Override
    public Sequence<HeapObjectArray> getObjectArrays() {
        return graph.getObjectArrays();
    }

    @Override
    public Sequence<HeapPrimitiveArray> getPrimitiveArrays() {
        return graph.getPrimitiveArrays();
    }

    @Override
    public HeapObject findObjectByIndex(int index) {
        return graph.findObjectByIndex(index);
    }

    @Override
    public @Nullable HeapObject findObjectByIdOrNull(long id) {
        return graph.findObjectByIdOrNull(id);
    }

    @Override
    public @Nullable HeapClass findClassByName(String name) {
        return graph.findClassByName(name);
    }

    @Override
    public boolean objectExists(long id) {
        return graph.objectExists(id);
    }

    @Override
    public int findHeapDumpIndex(long id) {
        return graph.findHeapDumpIndex(id);
    }

    @Override
    public HeapObject findObjectByHeapDumpIndex(int index) {
        return graph.findObjectByHeapDumpIndex(index);
    }
}
