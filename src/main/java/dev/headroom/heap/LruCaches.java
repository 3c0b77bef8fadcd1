package dev.headroom.heap;

import dev.headroom.art.Containers;
import dev.headroom.heap.DumpAnalysis.LruCache;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the LruCaches that are in use, biggest first. */
public final class LruCaches {
    private static final int LISTED = 100;

    private LruCaches() {}

    public static List<LruCache> find(
            Heap heap, RetainedSizes retained, PathNames paths, @Nullable Long growthLimitBytes) {
        return Arrays.stream(heap.instances(type -> type.isA(Containers::isLruCache)))
                .filter(retained::isReachable)
                .boxed()
                .sorted(Comparator.comparingLong(retained::bytes).reversed())
                .limit(LISTED)
                .map(cache -> {
                    RootPath path = paths.to(cache);
                    long bytes = retained.bytes(cache);
                    long nativeBytes = retained.nativeBytes(cache);
                    return new LruCache(
                            heap.type(cache).name,
                            path.heldBy(),
                            bytes,
                            nativeBytes,
                            // Only the Java heap counts towards the limit.
                            growthLimitBytes == null ? null : (double) (bytes - nativeBytes) / growthLimitBytes,
                            heap.number(cache, "size"),
                            heap.number(cache, "maxSize"),
                            path);
                })
                .toList();
    }
}
