package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntArrayList;
import dev.headroom.art.CodeNames;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.HeapRoot;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.leakcanary.PrintedObject;
import dev.headroom.leakcanary.PrintedObject.Reference;
import dev.headroom.leakcanary.PrintedTrace;
import dev.headroom.shark.LibraryLeaks;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.text.ByteSizes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The path to one leaking object, with a verdict on each object on it, as LeakCanary prints it. */
final class JudgedPath {
    private static final int MAX_STEPS = 200;
    private static final Pattern ANONYMOUS = Pattern.compile(".+\\$\\d+");

    private final PerfettoHeap heap;
    private final LeakPaths paths;
    private final RetainedSizes retained;

    /** From the root on. */
    private final int[] objects;

    private final List<Verdict> verdicts = new ArrayList<>();

    /** All objects up to this place are alive, since they lead to one that is. */
    private int lastAlive = -1;

    /** All objects from this place on leak, since one that does leads to them. */
    private int firstLeaking;

    JudgedPath(PerfettoHeap heap, LeakPaths paths, Verdicts judge, RetainedSizes retained, int leaking) {
        this.heap = heap;
        this.paths = paths;
        this.retained = retained;
        var backwards = new IntArrayList();
        for (int object = leaking; object != Heap.NONE; object = paths.holder(object)) {
            backwards.add(object);
        }
        if (backwards.size() > MAX_STEPS) {
            backwards.removeRange(MAX_STEPS / 2, backwards.size() - MAX_STEPS / 2);
        }
        objects = backwards.reverse().toArray();
        int last = objects.length - 1;
        firstLeaking = last;
        for (int place = 0; place <= last; place++) {
            Verdict verdict = judge.of(objects[place]);
            verdicts.add(verdict);
            if (verdict.isAlive() && place < last) {
                lastAlive = place;
                firstLeaking = last;
            } else if (verdict.isLeaking()) {
                firstLeaking = Math.min(firstLeaking, place);
            }
        }
    }

    String signature() {
        return print(0).leakCanarySignature();
    }

    /** LeakCanary gives a trace the retained size of this one. */
    int biggestLeakingObject() {
        return IntStream.range(firstLeaking, objects.length)
                .mapToObj(place -> objects[place])
                .max(Comparator.comparingLong(retained::bytes))
                .orElseThrow();
    }

    LeakTrace print(long retainedBytes) {
        List<PrintedObject> steps = new ArrayList<>();
        HeapRoot.Kind root = paths.rootKind(objects[0]);
        if (root == HeapRoot.Kind.JAVA_FRAME) {
            steps.add(someThread());
            root = HeapRoot.Kind.THREAD_OBJECT;
        }
        for (int place = 0; place < objects.length - 1; place++) {
            steps.add(printed(place, referenceFrom(place)));
        }
        LibraryLeaks.Known known = IntStream.of(objects)
                .mapToObj(paths::knownLeak)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        var heading = new PrintedTrace.Heading(known == null ? null : known.pattern(), null, retainedBytes, null);
        return new PrintedTrace(heading, root.description, steps, printed(objects.length - 1, null)).toLeakTrace();
    }

    /** LeakCanary starts the path to a local variable at its thread. Most threads, those of pools too, have this class. */
    private PrintedObject someThread() {
        boolean suspect = lastAlive < 0;
        Verdict verdict = suspect ? Verdict.UNKNOWN : verdictAt(-1);
        return new PrintedObject(
                "java.lang.Thread",
                "instance",
                List.of(verdict.label(), "A heap graph does not say which thread this is"),
                new Reference(false, "Thread", "<Java Local>", suspect));
    }

    private PrintedObject printed(int place, @Nullable Reference reference) {
        int object = objects[place];
        HeapClass type = heap.type(object);
        List<String> labels = new ArrayList<>(List.of(verdictAt(place).label()));
        if (place > lastAlive) {
            labels.add("Retaining " + ByteSizes.format(retained.bytes(object)) + " in " + retained.objects(object)
                    + " objects");
        }
        HeapClass parent = type.superclass();
        if (parent != null
                && !parent.name.equals("java.lang.Object")
                && ANONYMOUS.matcher(type.name).matches()) {
            labels.add("Anonymous subclass of " + parent.name);
        }
        String kind = switch (heap.kind(object)) {
            case CLASS -> "class";
            case INSTANCE -> "instance";
            case OBJECT_ARRAY, PRIMITIVE_ARRAY -> "array";
        };
        return new PrintedObject(type.name, kind, labels, reference);
    }

    private Verdict verdictAt(int place) {
        if (place < lastAlive && (place < 0 || !verdicts.get(place).isAlive())) {
            return Verdict.alive(simpleNameAt(lastAlive) + "↓ is not leaking");
        }
        if (place > firstLeaking && !verdicts.get(place).isLeaking()) {
            return Verdict.leaking(simpleNameAt(firstLeaking) + "↑ is leaking");
        }
        return verdicts.get(place);
    }

    private Reference referenceFrom(int place) {
        // Where a long path has lost its middle, the next object shown is not the one that this one holds.
        int held = place == MAX_STEPS / 2 - 1 ? nextAfter(objects[place], objects[place + 1]) : objects[place + 1];
        GraphField field = heap.nameIn(objects[place], paths.field(held));
        return new Reference(
                heap.kind(objects[place]) == Heap.Kind.CLASS,
                CodeNames.simpleName(field.owner()).replace("[]", ""),
                field.name(),
                place >= lastAlive && place < firstLeaking);
    }

    private int nextAfter(int holder, int later) {
        int held = later;
        while (paths.holder(held) != holder) {
            held = paths.holder(held);
        }
        return held;
    }

    private String simpleNameAt(int place) {
        return CodeNames.simpleName(heap.type(objects[place]).name);
    }
}
