package dev.headroom.shark;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.LongHashSet;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.DepthFirstOrder;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.heap.FoundLeaks;
import dev.headroom.heap.Heap;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.hprof.HprofHeap;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import shark.AndroidObjectInspectors;
import shark.AndroidReferenceMatchers;
import shark.GcRoot;
import shark.HeapAnalysis;
import shark.HeapAnalysisFailure;
import shark.HeapAnalysisSuccess;
import shark.HeapAnalyzer;
import shark.HeapGraph;
import shark.HeapObject;
import shark.KeyedWeakReferenceFinder;
import shark.ObjectInspector;
import shark.ReferenceMatcher;

/**
 * Has Shark say which objects leak, finds the paths to them, and has Shark label and sign those. Shark is slow for each
 * object that it meets, so both times it is given only an {@link Excerpt} of the dump.
 */
public final class LeakSearch implements FoundLeaks {
    private static final Set<String> WATCHERS =
            Set.of("leakcanary.KeyedWeakReference", "com.squareup.leakcanary.KeyedWeakReference");

    /** Shark's filters pass only instances of these, so they need not see millions of others. */
    private static final Set<String> FILTERED = Set.of(
            "android.app.Activity",
            "android.app.ApplicationContextManager",
            "android.app.ContextImpl",
            "android.app.Fragment",
            "android.app.Service",
            "android.content.ContextWrapper",
            "android.os.MessageQueue",
            "android.support.v4.app.Fragment",
            "android.view.View",
            "android.view.ViewRootImpl",
            "android.view.Window",
            "android.widget.Editor",
            "android.widget.Toast",
            "androidx.fragment.app.Fragment",
            "mortar.MortarScope");

    private final HprofHeap heap;
    private final List<ReferenceMatcher> matchers;
    private final LongHashSet unreadable = new LongHashSet();
    private final List<shark.Leak> found;
    private boolean shortened;

    /** Searches. That needs no retained sizes, so it can run while those are computed. */
    public LeakSearch(HprofHeap heap, IgnoredReferences ignored, DepthFirstOrder order) {
        this.heap = heap;
        matchers = heap.build() == null ? ignored.matchers : AndroidReferenceMatchers.Companion.getAppDefaults();
        found = find(order);
    }

    private List<shark.Leak> find(DepthFirstOrder order) {
        int[] watchers = heap.instances(type -> WATCHERS.contains(type.name));
        int[] candidates = Arrays.stream(heap.instances(type -> type.isA(FILTERED::contains)))
                .filter(order::isRooted)
                .toArray();
        if (watchers.length + candidates.length == 0) {
            return List.of();
        }
        HeapGraph suspects = open(with(with(new BitSet(), watchers), candidates), List.of());
        int[] leaks = IntStream.concat(watched(suspects), filtered(suspects, candidates))
                .filter(order::isRooted)
                .distinct()
                .toArray();
        if (leaks.length == 0) {
            return List.of();
        }
        var patterns = new ReferencePatterns(matchers, suspects);
        var references = new SharkReferences(heap, patterns);
        var search = new PathSearch(heap, references::list, patterns, leaks, order.leadingTo(leaks));
        var paths = new LeakPaths(heap, references, search);
        shortened = paths.shortened();
        HeapGraph traced =
                open(with((BitSet) paths.objects.clone(), watchers), SharkRoots.holding(heap, paths.objects));
        return trace(traced, search.found(), paths).toList();
    }

    @Override
    public List<TracedLeak> withSizes(RetainedSizes retained) {
        return found.stream()
                .map(new LeakTranslator(heap, retained)::write)
                .sorted(Comparator.comparingLong(TracedLeak::retainedBytes).reversed())
                .toList();
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (!unreadable.isEmpty()) {
            notes.add("Shark could not inspect " + unreadable.size()
                    + " objects, so leaks may be missing. An obfuscated app needs its mapping.");
        }
        if (shortened) {
            notes.add("A chain of over " + LeakPaths.MAX_LENGTH
                    + " objects leads to a leak. Its trace and signature skip the middle.");
        }
        return notes;
    }

    private static BitSet with(BitSet objects, int[] more) {
        Arrays.stream(more).forEach(objects::set);
        return objects;
    }

    private HeapGraph open(BitSet judged, List<GcRoot> roots) {
        try {
            return Excerpt.open(heap, judged, roots);
        } catch (RuntimeException e) {
            throw untraceable(e);
        }
    }

    private IntStream watched(HeapGraph graph) {
        try {
            return KeyedWeakReferenceFinder.INSTANCE.findLeakingObjectIds(graph).stream()
                    .mapToInt(heap::find)
                    .filter(object -> object != Heap.NONE);
        } catch (RuntimeException e) {
            throw untraceable(e);
        }
    }

    private IntStream filtered(HeapGraph graph, int[] candidates) {
        var filters = AndroidObjectInspectors.Companion.createLeakingObjectFilters(
                EnumSet.allOf(AndroidObjectInspectors.class));
        return Arrays.stream(candidates).filter(candidate -> {
            HeapObject object = graph.findObjectById(heap.id(candidate));
            for (var filter : filters) {
                try {
                    if (filter.isLeakingObject(object)) {
                        return true;
                    }
                } catch (RuntimeException unexpectedShape) {
                    unreadable.add(object.getObjectId());
                }
            }
            return false;
        });
    }

    /** Only this form of {@code analyze}, which is internal to Shark's module, takes a reader of references. */
    private Stream<shark.Leak> trace(HeapGraph excerpt, int[] leaks, LeakPaths paths) {
        Set<Long> ids = Arrays.stream(leaks).mapToObj(heap::id).collect(Collectors.toSet());
        List<ObjectInspector> inspectors =
                List.of(new DiscreetInspector(object -> unreadable.add(object.getObjectId())), LeakTranslator::tag);
        HeapAnalysis analysis = new HeapAnalyzer(step -> {})
                .analyze$shark(
                        new File(""), excerpt, graph -> ids, matchers, false, inspectors, graph -> Map.of(), paths);
        if (analysis instanceof HeapAnalysisFailure failure) {
            throw untraceable(requireNonNullElse(failure.getException().getCause(), failure.getException()));
        }
        var success = (HeapAnalysisSuccess) analysis;
        return Stream.concat(success.getApplicationLeaks().stream(), success.getLibraryLeaks().stream());
    }

    /** Shark's own message may quote the dump. */
    private static BadDumpException untraceable(Throwable cause) {
        for (Throwable inner = cause; inner != null; inner = inner.getCause()) {
            if (inner instanceof OutOfMemoryError outOfMemory) {
                throw outOfMemory;
            }
        }
        var bad = new BadDumpException(
                "Shark cannot trace this dump's leaks (" + cause.getClass().getSimpleName()
                        + "): one of the platform's or LeakCanary's classes is not as it expects. An obfuscated app needs its mapping");
        bad.initCause(cause);
        return bad;
    }
}
