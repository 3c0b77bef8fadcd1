package dev.headroom.heap;

import dev.headroom.advice.LeakAdvice;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.mapping.Mapping;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.text.UnreadableTextException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a heap dump shows. It names classes and fields, and holds no string, map key or pixel of the dump's.
 *
 * @param apiLevel null for a desktop JVM
 * @param growthLimitBytes as it was given: a dump does not tell
 * @param heapBytes the size of all objects, garbage included
 * @param reachableBytes the part of it that GC roots hold strongly
 * @param otherBytes the part of {@code reachableBytes} that no listed retainer has. Results of 0.1.0 lack it, and the
 *     next two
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
        @Nullable Long otherBytes,
        @Nullable ClassTree dominatorTree,
        @Nullable ReachableParts reachable,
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
     * @param reference the one to cut. It and {@code advice} are added when the result is shown, since they depend on
     *     what is known about the app by then
     */
    public record TracedLeak(
            String leakCanarySignature,
            String leakingClass,
            int count,
            long retainedBytes,
            boolean library,
            @Nullable String pattern,
            String trace,
            @Nullable String reference,
            @Nullable String advice) {
        public TracedLeak(
                String leakCanarySignature,
                String leakingClass,
                int count,
                long retainedBytes,
                boolean library,
                @Nullable String pattern,
                String trace) {
            this(leakCanarySignature, leakingClass, count, retainedBytes, library, pattern, trace, null, null);
        }

        /**
         * The trace as it would be read had LeakCanary posted it. A dump can have names that no reader of traces takes.
         */
        public Optional<LeakTrace> readTrace() {
            try {
                return LeakCanaryText.parse(trace).stream().findFirst();
            } catch (UnreadableTextException e) {
                return Optional.empty();
            }
        }

        TracedLeak with(LeakAdvice given) {
            return new TracedLeak(
                    leakCanarySignature,
                    leakingClass,
                    count,
                    retainedBytes,
                    library,
                    pattern,
                    trace,
                    given.reference(),
                    given.cure());
        }

        private TracedLeak restored(Mapping mapping) {

            return new TracedLeak(
                    leakCanarySignature,
                    mapping.className(leakingClass),
                    count,
                    retainedBytes,
                    library,
                    pattern,
                    readTrace().map(raw -> mapping.restore(raw).text()).orElse(trace));
        }
    }

    /**
     * The parts of the heap that findings speak of, without their garbage.
     *
     * @param largeObjectBytes null for a desktop JVM
     * @param bitmapNativeBytes the part of {@code bitmapBytes} that is outside the Java heap
     */
    public record ReachableParts(@Nullable Long largeObjectBytes, long bitmapBytes, long bitmapNativeBytes) {}

    public record ClassTotal(String className, int count, long bytes) {}

    /**
     * One of {@code image}, {@code zygote}, {@code app-main} and {@code app-large-objects}, or a JVM's {@code heap}.
     */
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

    public DumpAnalysis withNote(String note) {
        return with(leaks, Stream.concat(notes.stream(), Stream.of(note)).toList());
    }

    public DumpAnalysis with(List<TracedLeak> otherLeaks, List<String> otherNotes) {
        return new DumpAnalysis(
                apiLevel,
                growthLimitBytes,
                objects,
                heapBytes,
                reachableBytes,
                otherLeaks,
                retainers,
                otherBytes,
                dominatorTree,
                reachable,
                classes,
                spaces,
                bitmaps,
                lruCaches,
                otherNotes);
    }

    /**
     * With obfuscated names restored and the retainers signed anew. Leaks keep their signatures, as posted traces do.
     * Apply it once, to an analysis that was made without a mapping.
     */
    public DumpAnalysis restored(Mapping mapping) {
        mapping.preload(Stream.concat(
                        classes.stream().map(ClassTotal::className),
                        Stream.ofNullable(dominatorTree).flatMap(ClassTree::classNames))
                .toList());
        return new DumpAnalysis(
                apiLevel,
                growthLimitBytes,
                objects,
                heapBytes,
                reachableBytes,
                leaks.stream().map(leak -> leak.restored(mapping)).toList(),
                retainers.stream().map(retainer -> retainer.restored(mapping)).toList(),
                otherBytes,
                dominatorTree == null ? null : dominatorTree.restored(mapping),
                reachable,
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
