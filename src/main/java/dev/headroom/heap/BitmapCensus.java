package dev.headroom.heap;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.IntHashSet;
import dev.headroom.heap.DumpAnalysis.BitmapSize;
import dev.headroom.heap.DumpAnalysis.Bitmaps;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Adds up bitmaps' pixels: an array on the Java heap before Android 8, a native allocation since. Native pixels can be
 * compared only where the dump has a compressed copy of them.
 */
public final class BitmapCensus {
    private static final int LISTED_SIZES = 10;

    private record Shape(long width, long height) {}

    /** Equal if the pixels are. The checksum spares most comparisons, and is faster than a buffer's own hash. */
    private record Picture(Shape shape, int checksum, ByteBuffer pixels) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Picture that && shape.equals(that.shape) && pixels.equals(that.pixels);
        }

        @Override
        public int hashCode() {
            return checksum;
        }
    }

    private BitmapCensus() {}

    public static Bitmaps of(Heap heap, NativeSizes natives) {
        boolean blanked = heap.isBlanked();
        int[] bitmaps = heap.instances(type -> type.name.equals("android.graphics.Bitmap"));
        Map<Shape, BitmapSize> sizes = new LinkedHashMap<>();
        Set<Picture> pictures = new HashSet<>();
        var buffers = new IntHashSet();
        long heapBytes = 0;
        long nativeBytes = 0;
        long duplicateBytes = 0;
        int duplicates = 0;
        for (int bitmap : bitmaps) {
            var shape = new Shape(
                    requireNonNullElse(heap.number(bitmap, "mWidth"), 0L),
                    requireNonNullElse(heap.number(bitmap, "mHeight"), 0L));
            int buffer = heap.reference(bitmap, "mBuffer");
            int pixels = Heap.NONE;
            long bytes = 0;
            if (buffer == Heap.NONE) {
                // Recycling frees the pixels, but leaves their size registered.
                bytes = Objects.equals(heap.number(bitmap, "mRecycled"), 1L) ? 0 : natives.of(bitmap);
                nativeBytes += bytes;
                pixels = heap.pixelCopy(bitmap);
            } else if (heap.kind(buffer) == Heap.Kind.PRIMITIVE_ARRAY && buffers.add(buffer)) {
                bytes = heap.size(buffer);
                heapBytes += bytes;
                pixels = buffer;
            }
            if (pixels != Heap.NONE
                    && !blanked
                    && heap.content(pixels).hasRemaining()
                    && !pictures.add(picture(shape, heap.content(pixels)))) {
                duplicates++;
                duplicateBytes += bytes;
            }
            sizes.merge(
                    shape,
                    new BitmapSize(shape.width(), shape.height(), 1, bytes),
                    (a, b) -> new BitmapSize(a.width(), a.height(), a.count() + 1, a.bytes() + b.bytes()));
        }
        boolean comparable = bitmaps.length == 0 || !pictures.isEmpty();
        return new Bitmaps(
                bitmaps.length,
                heapBytes + nativeBytes,
                nativeBytes,
                comparable ? duplicates : null,
                comparable ? duplicateBytes : null,
                sizes.values().stream()
                        .sorted(Comparator.comparingLong(BitmapSize::bytes).reversed())
                        .limit(LISTED_SIZES)
                        .toList());
    }

    private static Picture picture(Shape shape, ByteBuffer pixels) {
        var checksum = new CRC32C();
        checksum.update(pixels.duplicate());
        return new Picture(shape, (int) checksum.getValue(), pixels);
    }
}
