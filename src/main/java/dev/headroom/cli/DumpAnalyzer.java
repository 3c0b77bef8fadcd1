package dev.headroom.cli;

import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.BitmapCensus;
import dev.headroom.heap.Census;
import dev.headroom.heap.ClassTrees;
import dev.headroom.heap.DepthFirstOrder;
import dev.headroom.heap.DominatorTree;
import dev.headroom.heap.Dominators;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.FoundLeaks;
import dev.headroom.heap.GraphBuilder;
import dev.headroom.heap.Heap;
import dev.headroom.heap.LruCaches;
import dev.headroom.heap.NativeSizes;
import dev.headroom.heap.PathNames;
import dev.headroom.heap.ReferenceGraph;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.heap.Retainer;
import dev.headroom.heap.Retainers;
import dev.headroom.heap.ShortestPaths;
import dev.headroom.hprof.HprofHeap;
import dev.headroom.mapping.Mapping;
import dev.headroom.perfetto.GraphLeaks;
import dev.headroom.perfetto.PerfettoHeap;
import dev.headroom.perfetto.PerfettoTrace;
import dev.headroom.shark.IgnoredReferences;
import dev.headroom.shark.LeakSearch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the steps of an analysis in the order that needs least memory, and on a second core those that can wait. */
final class DumpAnalyzer {
    private final @Nullable Mapping mapping;
    private final @Nullable Long growthLimitBytes;
    private final Consumer<String> progress;
    private @Nullable Integer graphNumber;

    DumpAnalyzer(@Nullable Mapping mapping, @Nullable Long growthLimitBytes, Consumer<String> progress) {
        this.mapping = mapping;
        this.growthLimitBytes = growthLimitBytes;
        this.progress = progress;
    }

    /** Which of a Perfetto trace's graphs to read, from 1. Null leaves the choice to the reader. */
    DumpAnalyzer choosingGraph(@Nullable Integer number) {
        graphNumber = number;
        return this;
    }

    DumpAnalysis analyze(Path file) throws IOException {
        progress.accept("Opening the dump");
        return analyze(DumpFile.open(file, DumpFile.MAX_BYTES));
    }

    DumpAnalysis analyze(ByteBuffer file) {
        return analyze(new DumpFile(file, List.of()));
    }

    private Heap read(DumpFile file) {
        return switch (file.format()) {
            case HPROF -> new HprofHeap(file.bytes(), mapping);
            case PERFETTO -> new PerfettoTrace(file.bytes(), DumpFile.MAX_BYTES).heap(graphNumber, mapping);
        };
    }

    private DumpAnalysis analyze(DumpFile file) {
        try (var meanwhile = new Meanwhile()) {
            return analyze(file, meanwhile);
        }
    }

    private DumpAnalysis analyze(DumpFile file, Meanwhile meanwhile) {
        // On a small dump, loading Shark takes as long as finding the objects.
        var loadingShark = meanwhile.start(IgnoredReferences::new);
        progress.accept("Finding objects");
        Heap heap = read(file);
        AndroidBuild build = heap.build();
        var natives = new NativeSizes(heap);
        var counting = meanwhile.start(() -> new Census(heap));
        IgnoredReferences ignored = loadingShark.get();
        progress.accept("Following references");
        // The JVM collects each of these large structures after its last use, so none is used later than it must be.
        ReferenceGraph graph = GraphBuilder.build(heap, ignored);
        var paths = meanwhile.start(() -> new ShortestPaths(graph));
        var order = new DepthFirstOrder(graph);
        Supplier<FoundLeaks> leakSearch = meanwhile.start(() -> heap instanceof PerfettoHeap perfetto
                ? new GraphLeaks(perfetto, order)
                : new LeakSearch((HprofHeap) heap, ignored, order));
        progress.accept("Computing retained sizes");
        int[] dominators = Dominators.of(order);
        var retained = new RetainedSizes(heap, order, dominators, natives);
        var names = new PathNames(heap, paths.get(), retained);
        var tree = new DominatorTree(heap, order, dominators, retained);
        var classTree = meanwhile.start(() -> ClassTrees.of(tree));
        var retainers = Retainers.find(tree, names);
        var caches = LruCaches.find(heap, retained, names, growthLimitBytes);
        progress.accept("Tracing leaks");
        List<String> notes = new ArrayList<>(file.notes());
        notes.addAll(heap.notes());
        FoundLeaks found = leakSearch.get();
        var leaks = found.withSizes(retained);
        notes.addAll(found.notes());
        Census census = counting.get();
        return new DumpAnalysis(
                build == null ? null : build.apiLevel(),
                growthLimitBytes,
                heap.count(),
                census.bytes(),
                retained.reachableHeapBytes(),
                leaks,
                retainers,
                retained.reachableHeapBytes() - Retainer.heapBytes(retainers),
                classTree.get(),
                Census.reachableParts(heap, retained, natives),
                census.classes(),
                census.spaces(),
                BitmapCensus.of(heap, natives),
                caches,
                notes);
    }
}
