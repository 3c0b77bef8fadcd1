package dev.headroom.heap;

import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.mapping.Mapping;
import dev.headroom.telemetry.LeakTrace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a heap dump shows. It names classes and fields, and holds no string, map key or pixel of the dump's.
 *
 * @param apiLevel null for a desktop JVM
 * @param growthLimitBytes as it was given: a dump does not tell
 * @param heapBytes the size of all objects, garbage included
 * @param reachableBytes the part of it that GC roots hold strongly
 * @param notes what the analysis had to leave out or shorten
 */
public record DumpAnalysis(
        @Nullable Integer apiLevel,
        @Nullable Long growthLimitBytes,
        int objects,
        long heapBytes,
        long reachableBytes,
        List<TracedLeak> leaks,
        List<Retainer> retainers,
        List<ClassTotal> classes,
        List<Space> spaces,
        Bitmaps bitmaps,
        List<LruCache> lruCaches,
        List<String> notes) {

    /**
     * The leaking objects that share a signature.
     *
     * @param pattern the known leak that Shark matched, if it is a library's
     * @param trace the first object's, as LeakCanary prints it
     */
    public record TracedLeak(
            String leakCanarySignature,
            String leakingClass,
            int count,
            long retainedBytes,
            boolean library,
            @Nullable String pattern,
            String trace) {
        private TracedLeak restored(Mapping mapping) {
            LeakTrace clear = mapping.restore(LeakCanaryText.parse(trace).get(0));
            return new TracedLeak(
                    leakCanarySignature,
                    mapping.className(leakingClass),
                    count,
                    retainedBytes,
                    library,
                    pattern,
                    clear.text());
        }
    }

    /**
     * Objects of one class, held alike, in which memory piles up.
     *
     * @param signature the same for this holder in other dumps and builds
     * @param heldBy the last field on the path that is not a collection's own
     * @param nativeBytes the part of {@code retainedBytes} that is outside the Java heap
     * @param path that of the biggest
     */
    public record Retainer(
            String signature,
            String className,
            String heldBy,
            int count,
            long retainedBytes,
            long nativeBytes,
            int retainedObjects,
            RootPath path) {
        static Retainer of(String className, int count, long bytes, long nativeBytes, int objects, RootPath path) {
            return new Retainer(
                    path.signature(className), className, path.heldBy(), count, bytes, nativeBytes, objects, path);
        }

        Retainer plus(Retainer other) {
            return new Retainer(
                    signature,
                    className,
                    heldBy,
                    count + other.count,
                    retainedBytes + other.retainedBytes,
                    nativeBytes + other.nativeBytes,
                    retainedObjects + other.retainedObjects,
                    path);
        }

        private Retainer restored(Mapping mapping) {
            return of(
                    mapping.className(className),
                    count,
                    retainedBytes,
                    nativeBytes,
                    retainedObjects,
                    path.restored(mapping));
        }
    }

    public record ClassTotal(String className, int count, long bytes) {}

    /** One of {@code image}, {@code zygote}, {@code app-main} and {@code app-large-objects}, or a JVM's {@code heap}. */
    public record Space(String name, int objects, long bytes) {}

    /**
     * All bitmaps.
     *
     * @param nativeBytes the part of {@code bytes} that is outside the Java heap
     * @param duplicates those that repeat another's pixels. Null where the dump has no pixels to compare
     * @param sizes the dimensions that take most memory
     */
    public record Bitmaps(
            int count,
            long bytes,
            long nativeBytes,
            @Nullable Integer duplicates,
            @Nullable Long duplicateBytes,
            List<BitmapSize> sizes) {}

    public record BitmapSize(long width, long height, int count, long bytes) {}

    /** One cache. Its {@code size} and {@code maxSize} are in the unit that the app chose. */
    public record LruCache(
            String className,
            String heldBy,
            long retainedBytes,
            long nativeBytes,
            @Nullable Double shareOfGrowthLimit,
            @Nullable Long size,
            @Nullable Long maxSize,
            RootPath path) {
        private LruCache restored(Mapping mapping) {
            RootPath clear = path.restored(mapping);
            return new LruCache(
                    mapping.className(className),
                    clear.heldBy(),
                    retainedBytes,
                    nativeBytes,
                    shareOfGrowthLimit,
                    size,
                    maxSize,
                    clear);
        }
    }

    /**
     * With obfuscated names restored and the retainers signed anew. Leaks keep their signatures, as posted traces do.
     * Apply it once, to an analysis that was made without a mapping.
     */
    public DumpAnalysis restored(Mapping mapping) {
        mapping.preload(classes.stream().map(ClassTotal::className).toList());
        return new DumpAnalysis(
                apiLevel,
                growthLimitBytes,
                objects,
                heapBytes,
                reachableBytes,
                leaks.stream().map(leak -> leak.restored(mapping)).toList(),
                retainers.stream().map(retainer -> retainer.restored(mapping)).toList(),
                classes.stream()
                        .map(total ->
                                new ClassTotal(mapping.className(total.className()), total.count(), total.bytes()))
                        .toList(),
                spaces,
                bitmaps,
                lruCaches.stream().map(cache -> cache.restored(mapping)).toList(),
                notes);
    }
}
