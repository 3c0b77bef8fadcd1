package dev.headroom.perfetto;

import dev.headroom.art.CodeNames;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.leakcanary.PrintedObject;
import dev.headroom.leakcanary.PrintedObject.Reference;
import dev.headroom.leakcanary.PrintedTrace;
import dev.headroom.shark.ForeignPaths.Hold;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.text.ByteSizes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The path to one leaking object, with a verdict on each object on it, as LeakCanary prints it. */
final class JudgedPath {
    private static final int MAX_STEPS = 200;
    private static final Pattern ANONYMOUS = Pattern.compile(".+\\$\\d+");

    /** An object on the path, and how it is held. */
    record Stop(int object, Hold hold) {}

    private final PerfettoHeap heap;
    private final @Nullable String knownLeak;

    /** From the root on. A long path keeps only its two ends. */
    private final List<Stop> stops = new ArrayList<>();

    /** For each stop but the last, the one that it really holds, which a long path may have left out. */
    private final List<Stop> heldStops = new ArrayList<>();

    private final List<Verdict> verdicts = new ArrayList<>();

    /** All objects up to this place are alive, since they lead to one that is. */
    private int lastAlive = -1;

    /** All objects from this place on leak, since one that does leads to them. */
    private int firstLeaking;

    JudgedPath(PerfettoHeap heap, List<Stop> backwards, Verdicts judge) {
        this.heap = heap;
        String firstKnownLeak = null;
        for (int i = backwards.size() - 1; i >= 0; i--) {
            firstKnownLeak = firstKnownLeak == null ? backwards.get(i).hold().knownLeak() : firstKnownLeak;
            if (stops.size() < MAX_STEPS / 2 || i < MAX_STEPS / 2) {
                stops.add(backwards.get(i));
                if (i > 0) {
                    heldStops.add(backwards.get(i - 1));
                }
            }
        }
        knownLeak = firstKnownLeak;
        int last = stops.size() - 1;
        firstLeaking = last;
        for (int place = 0; place <= last; place++) {
            Verdict verdict = judge.of(stops.get(place).object());
            verdicts.add(verdict);
            if (verdict.isAlive() && place < last) {
                lastAlive = place;
                firstLeaking = last;
            } else if (verdict.isLeaking()) {
                firstLeaking = Math.min(firstLeaking, place);
            }
        }
    }

    /** LeakCanary gives a trace the retained size of this one. */
    int biggestLeakingObject(RetainedSizes retained) {
        return IntStream.range(firstLeaking, stops.size())
                .mapToObj(place -> stops.get(place).object())
                .max(Comparator.comparingLong(retained::bytes))
                .orElseThrow();
    }

    LeakTrace print(long leakBytes, RetainedSizes retained) {
        List<PrintedObject> steps = new ArrayList<>();
        Hold root = stops.get(0).hold();
        if (root.isLocal()) {
            steps.add(someThread());
        }
        int last = stops.size() - 1;
        for (int place = 0; place < last; place++) {
            steps.add(printed(place, referenceFrom(place), retained));
        }
        return new PrintedTrace(
                        new PrintedTrace.Heading(knownLeak, null, leakBytes, null),
                        root.isLocal() ? "Thread object" : root.name(),
                        steps,
                        printed(last, null, retained))
                .toLeakTrace();
    }

    /**
     * LeakCanary starts the path to a local variable at its thread. Most threads, those of pools too, have this class.
     */
    private PrintedObject someThread() {
        boolean suspect = lastAlive < 0;
        Verdict verdict = suspect ? Verdict.UNKNOWN : verdictAt(-1);
        return new PrintedObject(
                "java.lang.Thread",
                "instance",
                List.of(verdict.label(), "A heap graph does not say which thread this is"),
                new Reference(false, "Thread", LeakTrace.LOCAL, suspect));
    }

    private PrintedObject printed(int place, @Nullable Reference reference, RetainedSizes retained) {
        int object = stops.get(place).object();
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
        int holder = stops.get(place).object();
        String name = heldStops.get(place).hold().name();
        String owner = name == null ? heap.type(holder).name : heap.ownerOf(holder, name);
        return new Reference(
                heap.kind(holder) == Heap.Kind.CLASS,
                CodeNames.simpleName(owner).replace("[]", ""),
                name == null ? LeakTrace.ENTRY : name,
                place >= lastAlive && place < firstLeaking);
    }

    private String simpleNameAt(int place) {
        return CodeNames.simpleName(heap.type(stops.get(place).object()).name);
    }
}
