package dev.headroom.cli;

import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.BitmapCensus;
import dev.headroom.heap.Census;
import dev.headroom.heap.ClassTrees;
import dev.headroom.heap.DepthFirstOrder;
import dev.headroom.heap.DominatorTree;
import dev.headroom.heap.Dominators;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.GraphBuilder;
import dev.headroom.heap.LruCaches;
import dev.headroom.heap.NativeSizes;
import dev.headroom.heap.PathNames;
import dev.headroom.heap.ReferenceGraph;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.heap.Retainer;
import dev.headroom.heap.Retainers;
import dev.headroom.heap.ShortestPaths;
import dev.headroom.hprof.DumpFile;
import dev.headroom.hprof.HprofHeap;
import dev.headroom.mapping.Mapping;
import dev.headroom.shark.IgnoredReferences;
import dev.headroom.shark.LeakSearch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the steps of an analysis in the order that needs least memory. */
final class DumpAnalyzer {
    private final @Nullable Mapping mapping;
    private final @Nullable Long growthLimitBytes;
    private final Consumer<String> progress;

    DumpAnalyzer(@Nullable Mapping mapping, @Nullable Long growthLimitBytes, Consumer<String> progress) {
        this.mapping = mapping;
        this.growthLimitBytes = growthLimitBytes;
        this.progress = progress;
    }

    DumpAnalysis analyze(Path file) throws IOException {
        progress.accept("Opening the dump");
        return analyze(DumpFile.map(file, DumpFile.MAX_BYTES));
    }

    DumpAnalysis analyze(ByteBuffer file) {
        progress.accept("Finding objects");
        var heap = new HprofHeap(file, mapping);
        AndroidBuild build = heap.build();
        var natives = new NativeSizes(heap);
        var census = new Census(heap);
        var ignored = new IgnoredReferences();
        progress.accept("Following references");
        // The JVM collects each of these large structures after its last use, so none is used later than it must be.
        ReferenceGraph graph = GraphBuilder.build(heap, ignored);
        var paths = new ShortestPaths(graph);
        var order = new DepthFirstOrder(graph);
        progress.accept("Computing retained sizes");
        int[] dominators = Dominators.of(order);
        var retained = new RetainedSizes(heap, order, dominators, natives);
        var names = new PathNames(heap, paths, retained);
        var tree = new DominatorTree(heap, order, dominators, retained);
        var retainers = Retainers.find(tree, names);
        var classTree = ClassTrees.of(tree);
        var caches = LruCaches.find(heap, retained, names, growthLimitBytes);
        progress.accept("Tracing leaks");
        var search = new LeakSearch(heap, ignored);
        var leaks = search.find(order, retained);
        return new DumpAnalysis(
                build == null ? null : build.apiLevel(),
                growthLimitBytes,
                heap.count(),
                census.bytes(),
                retained.reachableHeapBytes(),
                leaks,
                retainers,
                retained.reachableHeapBytes() - Retainer.heapBytes(retainers),
                classTree,
                Census.reachableParts(heap, retained, natives),
                census.classes(),
                census.spaces(),
                BitmapCensus.of(heap, natives),
                caches,
                search.notes());
    }
}
