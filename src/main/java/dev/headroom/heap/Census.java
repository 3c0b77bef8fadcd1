package dev.headroom.heap;

import dev.headroom.heap.DumpAnalysis.ClassTotal;
import dev.headroom.heap.DumpAnalysis.Space;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts every object of the dump, garbage included, by its class and by its space. */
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
        // A string's characters are dumped as a primitive array.
        boolean large = size >= LARGE_OBJECT_BYTES && heap.kind(object) == Heap.Kind.PRIMITIVE_ARRAY;
        int space = switch (heap.area(object)) {
            case IMAGE -> 0;
            case ZYGOTE -> 1;
            case APP -> large ? 3 : 2;
        };
        spaceCounts[space]++;
        spaceBytes[space] += size;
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
