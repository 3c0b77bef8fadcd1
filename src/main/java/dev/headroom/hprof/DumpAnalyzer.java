package dev.headroom.hprof;

import dev.headroom.android.Mapping;
import dev.headroom.hprof.DumpAnalysis.LruCache;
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
        var heap = new Heap(file, mapping);
        progress.accept("Following references");
        var ignored = new IgnoredReferences();
        Walks walks = Walks.of(GraphBuilder.build(heap, ignored));
        progress.accept("Computing retained sizes");
        var natives = new NativeSizes(heap);
        var retained = new RetainedSizes(heap, walks.order(), natives);
        progress.accept("Finding what fills the heap");
        AndroidBuild build = AndroidBuild.of(heap);
        var census = new Census(heap);
        var paths = new PathNames(heap, walks.paths(), retained);
        var retainers = Retainers.find(heap, retained, paths);
        progress.accept("Tracing leaks");
        var leaks = new LeakSearch(heap, build, ignored);
        return new DumpAnalysis(
                build == null ? null : build.apiLevel(),
                growthLimitBytes,
                heap.count(),
                census.bytes(),
                retained.reachableHeapBytes(),
                leaks.find(retained, walks.paths()),
                retainers,
                census.classes(),
                census.spaces(heap.bytes.android || build != null),
                BitmapCensus.of(heap, natives, build != null && build.stripped()),
                caches(heap, retained, paths),
                leaks.notes());
    }

    /** All that needs the graph itself, which can then be collected. */
    private record Walks(ShortestPaths paths, DepthFirstOrder order) {
        static Walks of(Graph graph) {
            return new Walks(new ShortestPaths(graph), new DepthFirstOrder(graph));
        }
    }

    private List<LruCache> caches(Heap heap, RetainedSizes retained, PathNames paths) {
        return Arrays.stream(heap.instances(type -> type.isA(Containers::isLruCache)))
                .filter(cache -> retained.order.ranks[cache] != 0)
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
