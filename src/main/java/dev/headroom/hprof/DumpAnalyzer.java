package dev.headroom.hprof;

import dev.headroom.hprof.DumpAnalysis.LruCache;
import dev.headroom.mapping.Mapping;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the steps of an analysis in the order that needs least memory. */
final class DumpAnalyzer {
    private static final int LISTED_CACHES = 100;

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
        AndroidBuild build = AndroidBuild.of(heap);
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
        var retainers = Retainers.find(heap, order, dominators, retained, names);
        var caches = caches(heap, retained, names);
        progress.accept("Tracing leaks");
        var search = new LeakSearch(heap, build, ignored);
        LeakSearch.Targets targets = search.findTargets(order, paths);
        return new DumpAnalysis(
                build == null ? null : build.apiLevel(),
                growthLimitBytes,
                heap.count(),
                census.bytes(),
                retained.reachableHeapBytes(),
                targets == null ? List.of() : search.trace(targets, retained),
                retainers,
                census.classes(),
                census.spaces(heap.bytes.android || build != null),
                BitmapCensus.of(heap, natives, build != null && build.stripped()),
                caches,
                search.notes());
    }

    private List<LruCache> caches(HprofHeap heap, RetainedSizes retained, PathNames paths) {
        return Arrays.stream(heap.instances(type -> type.isA(Containers::isLruCache)))
                .filter(retained::isReachable)
                .boxed()
                .sorted(Comparator.comparingLong(retained::bytes).reversed())
                .limit(LISTED_CACHES)
                .map(cache -> {
                    RootPath path = paths.to(cache);
                    long bytes = retained.bytes(cache);
                    return new LruCache(
                            heap.type(cache).name,
                            path.heldBy(),
                            bytes,
                            retained.nativeBytes(cache),
                            growthLimitBytes == null ? null : (double) bytes / growthLimitBytes,
                            heap.number(cache, "size"),
                            heap.number(cache, "maxSize"),
                            path);
                })
                .toList();
    }
}
