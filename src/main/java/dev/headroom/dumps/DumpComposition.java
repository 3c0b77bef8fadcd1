package dev.headroom.dumps;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What fills the heap in a group of dumps. Sizes and shares are means over the dumps that can tell. A share of the
 * limit leaves native memory out, as the runtime does, and is null where no dump's limit is known.
 *
 * @param cacheBytes what all LruCaches retain, native memory included
 * @param largeObjectShare the large-object space's part of all objects. Null for a desktop JVM
 * @param bitmapShare the bitmaps' part of all objects and native pixels together
 * @param duplicateBitmapBytes null from Android 8 on, where a dump has no pixels
 * @param reachableLargeObjectShare like {@code largeObjectShare}, but with garbage in neither the part nor the whole.
 *     So are the next two
 * @param retainers those that take most over all the group's dumps, biggest first
 * @param caches the LruCaches, likewise
 */
public record DumpComposition(
        long dumps,
        long reachableBytes,
        @Nullable Double reachableShareOfLimit,
        long cacheBytes,
        @Nullable Double cacheShareOfLimit,
        @Nullable Double largeObjectShare,
        long bitmapBytes,
        long bitmapNativeBytes,
        double bitmapShare,
        @Nullable Long duplicateBitmapBytes,
        @Nullable Double reachableLargeObjectShare,
        long reachableBitmapBytes,
        double reachableBitmapShare,
        List<DumpHolder> retainers,
        List<DumpHolder> caches) {

    /**
     * A retainer or a cache. Its sizes and its share are means over the dumps that list it.
     *
     * @param nativeBytes the part of {@code retainedBytes} that is outside the Java heap
     * @param dumpId the dump in which it is biggest, which has its path and gives it its names
     */
    public record DumpHolder(
            String signature,
            String className,
            String heldBy,
            List<String> holders,
            long dumps,
            long retainedBytes,
            long nativeBytes,
            long maxRetainedBytes,
            @Nullable Double shareOfLimit,
            UUID dumpId) {}
}
