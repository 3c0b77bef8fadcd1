package dev.headroom.heap;

import com.carrotsearch.hppc.IntHashSet;
import dev.headroom.heap.DumpAnalysis.ClassTotal;
import dev.headroom.heap.DumpAnalysis.ReachableParts;
import dev.headroom.heap.DumpAnalysis.Space;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Counts every object of the dump, garbage included, by its class and by its space, and some parts without garbage. */
public final class Census {
    private static final int LISTED_CLASSES = 1000;
    private static final int LARGE_OBJECT_BYTES = 12 * 1024;

    /** A dump does not mark the app's large objects, which ART keeps in a space apart. */
    private static final List<String> ART_SPACES = List.of("image", "zygote", "app-main", "app-large-objects");

    private final Heap heap;
    private final int[] classCounts;
    private final long[] classBytes;
    private final int[] spaceCounts = new int[ART_SPACES.size()];
    private final long[] spaceBytes = new long[ART_SPACES.size()];

    public Census(Heap heap) {
        this.heap = heap;
        // The last entry counts the classes themselves.
        classCounts = new int[heap.classes().size() + 1];
        classBytes = new long[classCounts.length];
        for (int object = 0; object < heap.count(); object++) {
            count(object);
        }
    }

    private void count(int object) {
        int size = heap.size(object);
        int type = heap.kind(object) == Heap.Kind.CLASS ? heap.classes().size() : heap.type(object).index;
        classCounts[type]++;
        classBytes[type] += size;
        int space = switch (heap.area(object)) {
            case IMAGE -> 0;
            case ZYGOTE -> 1;
            case APP -> isLarge(heap, object) ? 3 : 2;
        };
        spaceCounts[space]++;
        spaceBytes[space] += size;
    }

    /** A string's characters are dumped as a primitive array. */
    private static boolean isLarge(Heap heap, int object) {
        return heap.kind(object) == Heap.Kind.PRIMITIVE_ARRAY && heap.size(object) >= LARGE_OBJECT_BYTES;
    }

    public static ReachableParts reachableParts(Heap heap, RetainedSizes retained, NativeSizes natives) {
        long largeBytes = 0;
        for (int object = 0; object < heap.count(); object++) {
            if (isLarge(heap, object) && retained.isReachable(object) && heap.area(object) == Heap.Area.APP) {
                largeBytes += heap.size(object);
            }
        }
        var buffers = new IntHashSet();
        long pixelBytes = 0;
        long nativeBytes = 0;
        for (int bitmap : heap.instances(type -> type.name.equals("android.graphics.Bitmap"))) {
            if (retained.isReachable(bitmap) && !Objects.equals(heap.number(bitmap, "mRecycled"), 1L)) {
                int buffer = heap.reference(bitmap, "mBuffer");
                if (buffer == Heap.NONE) {
                    nativeBytes += natives.of(bitmap);
                } else if (buffers.add(buffer)) {
                    pixelBytes += heap.size(buffer);
                }
            }
        }
        return new ReachableParts(heap.isAndroid() ? largeBytes : null, pixelBytes + nativeBytes, nativeBytes);
    }

    public long bytes() {
        return Arrays.stream(spaceBytes).sum();
    }

    public List<Space> spaces() {
        return heap.isAndroid()
                ? IntStream.range(0, ART_SPACES.size())
                        .mapToObj(i -> new Space(ART_SPACES.get(i), spaceCounts[i], spaceBytes[i]))
                        .toList()
                : List.of(new Space("heap", heap.count(), bytes()));
    }

    public List<ClassTotal> classes() {
        Map<String, ClassTotal> byName = new HashMap<>();
        for (int type = 0; type < classCounts.length; type++) {
            if (classCounts[type] > 0) {
                String name = type == heap.classes().size()
                        ? "java.lang.Class"
                        : heap.classes().get(type).name;
                byName.merge(
                        name,
                        new ClassTotal(name, classCounts[type], classBytes[type]),
                        (a, b) -> new ClassTotal(name, a.count() + b.count(), a.bytes() + b.bytes()));
            }
        }
        return byName.values().stream()
                .sorted(Comparator.comparingLong(ClassTotal::bytes).reversed().thenComparing(ClassTotal::className))
                .limit(LISTED_CLASSES)
                .toList();
    }
}
