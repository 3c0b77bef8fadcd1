package dev.headroom.hprof;

import dev.headroom.hprof.DumpAnalysis.ClassTotal;
import dev.headroom.hprof.DumpAnalysis.Space;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts every object of the dump, garbage included, by its class and by its space. */
final class Census {
    private static final int LISTED_CLASSES = 1000;
    private static final int LARGE_OBJECT_BYTES = 12 * 1024;
    private static final List<String> ART_SPACES = List.of("image", "zygote", "app-main", "app-large-objects");
    private static final int APP_MAIN = 2;
    private static final int APP_LARGE_OBJECTS = 3;

    private final HprofHeap heap;
    private final int[] classCounts;
    private final long[] classBytes;
    private final int[] spaceCounts = new int[ART_SPACES.size()];
    private final long[] spaceBytes = new long[ART_SPACES.size()];

    Census(HprofHeap heap) {
        this.heap = heap;
        // The last entry counts the classes themselves.
        classCounts = new int[heap.classes.size() + 1];
        classBytes = new long[classCounts.length];
        int[] starts =
                heap.spaceStarts.keySet().stream().mapToInt(start -> start).toArray();
        int[] spaces = heap.spaceStarts.values().stream()
                .mapToInt(name -> ART_SPACES.subList(0, APP_MAIN).contains(name) ? ART_SPACES.indexOf(name) : APP_MAIN)
                .toArray();
        for (int object = 0; object < heap.count(); object++) {
            int before = -Arrays.binarySearch(starts, heap.position(object)) - 2;
            count(object, before < 0 ? APP_MAIN : spaces[before]);
        }
    }

    private void count(int object, int dumpedSpace) {
        int size = heap.size(object);
        int type = heap.tag(object) == HprofBytes.CLASS ? heap.classes.size() : heap.type(object).index;
        classCounts[type]++;
        classBytes[type] += size;
        // A string's characters are dumped as a primitive array.
        boolean large = size >= LARGE_OBJECT_BYTES && heap.tag(object) == HprofBytes.PRIMITIVE_ARRAY;
        int space = large && dumpedSpace == APP_MAIN ? APP_LARGE_OBJECTS : dumpedSpace;
        spaceCounts[space]++;
        spaceBytes[space] += size;
    }

    long bytes() {
        return Arrays.stream(spaceBytes).sum();
    }

    List<Space> spaces(boolean android) {
        return android
                ? IntStream.range(0, ART_SPACES.size())
                        .mapToObj(i -> new Space(ART_SPACES.get(i), spaceCounts[i], spaceBytes[i]))
                        .toList()
                : List.of(new Space("heap", heap.count(), bytes()));
    }

    List<ClassTotal> classes() {
        Map<String, ClassTotal> byName = new HashMap<>();
        for (int type = 0; type < classCounts.length; type++) {
            if (classCounts[type] > 0) {
                String name = type == heap.classes.size() ? "java.lang.Class" : heap.classes.get(type).name;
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
