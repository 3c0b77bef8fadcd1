package dev.headroom.shark;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.LongHashSet;
import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.DepthFirstOrder;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.heap.Heap;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.heap.ShortestPaths;
import dev.headroom.hprof.HprofHeap;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import shark.AndroidBuildMirror;
import shark.AndroidObjectInspectors;
import shark.AndroidReferenceMatchers;
import shark.HeapAnalysis;
import shark.HeapAnalysisFailure;
import shark.HeapAnalysisSuccess;
import shark.HeapAnalyzer;
import shark.HeapGraph;
import shark.HeapObject;
import shark.KeyedWeakReferenceFinder;
import shark.ObjectInspector;

/** Has Shark say which objects leak, and pick, label and sign the path to each. */
public final class LeakSearch {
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
    private final @Nullable AndroidBuild build;
    private final IgnoredReferences ignored;
    private final LongHashSet unreadable = new LongHashSet();
    private boolean shortened;

    public LeakSearch(HprofHeap heap, @Nullable AndroidBuild build, IgnoredReferences ignored) {
        this.heap = heap;
        this.build = build;
        this.ignored = ignored;
    }

    /** The ids of the leaking objects, and the view in which to search for them. */
    public record Targets(Set<Long> ids, SharkView view) {}

    /** Null if nothing leaks. */
    @Nullable
    public Targets findTargets(DepthFirstOrder order, ShortestPaths paths) {
        int[] watchers = heap.instances(type -> WATCHERS.contains(type.name));
        int[] candidates = Arrays.stream(heap.instances(type -> type.isA(FILTERED::contains)))
                .filter(order::isRooted)
                .toArray();
        if (watchers.length + candidates.length == 0) {
            return null;
        }
        var records = new SharkRecords(heap);
        var index = new SharkIndex(heap, records);
        var rootless = new SharkView(
                heap, index.openGraph(), records.blankId, new ObjectsLeadingToLeaks(heap, order, new int[0]), watchers);
        int[] leaks = IntStream.concat(watched(rootless), filtered(rootless, candidates))
                .filter(order::isRooted)
                .distinct()
                .toArray();
        if (leaks.length == 0) {
            return null;
        }
        ChainRepairs.cutLoops(heap, records);
        shortened = ChainRepairs.shorten(heap, paths, leaks, records);
        return new Targets(
                Arrays.stream(leaks).mapToObj(heap::id).collect(Collectors.toSet()),
                new SharkView(
                        heap,
                        index.openGraph(),
                        records.blankId,
                        new ObjectsLeadingToLeaks(heap, order, leaks),
                        watchers));
    }

    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (!unreadable.isEmpty()) {
            notes.add("Shark could not inspect " + unreadable.size()
                    + " objects, so leaks may be missing. An obfuscated app needs its mapping.");
        }
        if (shortened) {
            notes.add("A chain of over " + ChainRepairs.MAX_LENGTH
                    + " objects leads to a leak. Its trace and signature skip the middle.");
        }
        return notes;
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

    /** The worst first. */
    public List<TracedLeak> trace(Targets targets, RetainedSizes retained) {
        SharkView view = targets.view();
        if (build != null) {
            // Shark fails on a Build class that lacks a field.
            view.getContext()
                    .set(
                            AndroidBuildMirror.class.getName(),
                            new AndroidBuildMirror(build.manufacturer(), build.apiLevel(), build.id()));
        }
        HeapAnalysis analysis = new HeapAnalyzer(view::onStep)
                .analyze(
                        new File(""),
                        view,
                        graph -> targets.ids(),
                        build == null ? ignored.matchers : AndroidReferenceMatchers.Companion.getAppDefaults(),
                        false,
                        List.<ObjectInspector>of(
                                new DiscreetInspector(object -> unreadable.add(object.getObjectId())),
                                LeakTranslator::tag),
                        graph -> Map.of());
        if (analysis instanceof HeapAnalysisFailure failure) {
            throw untraceable(requireNonNullElse(failure.getException().getCause(), failure.getException()));
        }
        var success = (HeapAnalysisSuccess) analysis;
        return Stream.<shark.Leak>concat(success.getApplicationLeaks().stream(), success.getLibraryLeaks().stream())
                .map(new LeakTranslator(heap, retained)::write)
                .sorted(Comparator.comparingLong(TracedLeak::retainedBytes).reversed())
                .toList();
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
