package dev.headroom.perfetto;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.DepthFirstOrder;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.heap.FoundLeaks;
import dev.headroom.heap.Heap;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.shark.ForeignPaths;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the Activities, Services and Fragments that have ended and are still held. Reports are grouped by their path
 * and the verdicts along it, so both are chosen as LeakCanary would choose them.
 */
public final class GraphLeaks implements FoundLeaks {
    /** For a trace that does not name its device: the first Android that gives apps their graphs. */
    private static final AndroidBuild LIKELY_BUILD = new AndroidBuild(35, "", "");

    private final Lifecycles lifecycles;
    private final List<JudgedPath> paths = new ArrayList<>();

    public GraphLeaks(PerfettoHeap heap, DepthFirstOrder order) {
        lifecycles = new Lifecycles(heap);
        int[] ended = lifecycles.ended();
        if (ended.length > 0) {
            AndroidBuild build = requireNonNullElse(heap.build(), LIKELY_BUILD);
            judge(heap, new ForeignPaths(heap, new FieldsByName(heap), build, order, ended), ended);
        }
    }

    @Override
    public List<TracedLeak> withSizes(RetainedSizes retained) {
        Map<String, List<JudgedPath>> bySignature = new LinkedHashMap<>();
        for (JudgedPath path : paths) {
            bySignature
                    .computeIfAbsent(path.print(0, retained).leakCanarySignature(), signature -> new ArrayList<>())
                    .add(path);
        }
        return bySignature.values().stream()
                .map(alike -> leakOf(alike, retained))
                .sorted(Comparator.comparingLong(TracedLeak::retainedBytes).reversed())
                .toList();
    }

    @Override
    public List<String> notes() {
        return lifecycles.notes();
    }

    /** A component whose path passes another that has ended is that one's leak, and gets no trace. */
    private void judge(PerfettoHeap heap, ForeignPaths found, int[] ended) {
        var verdicts = new Verdicts(heap, lifecycles);
        var isEnded = new BitSet();
        for (int object : ended) {
            isEnded.set(object);
        }
        for (int object : ended) {
            List<JudgedPath.Stop> backwards = new ArrayList<>();
            int next = object;
            var hold = found.holdOf(object);
            while (hold != null) {
                backwards.add(new JudgedPath.Stop(next, hold));
                next = hold.holder();
                hold = next == Heap.NONE || isEnded.get(next) ? null : found.holdOf(next);
            }
            if (next == Heap.NONE) {
                paths.add(new JudgedPath(heap, backwards, verdicts));
            }
        }
    }

    private static TracedLeak leakOf(List<JudgedPath> alike, RetainedSizes retained) {
        long bytes = alike.stream()
                .mapToInt(path -> path.biggestLeakingObject(retained))
                .distinct()
                .mapToLong(retained::bytes)
                .sum();
        var trace = alike.get(0).print(bytes, retained);
        return new TracedLeak(
                trace.leakCanarySignature(),
                trace.leakingClass(),
                alike.size(),
                bytes,
                trace.library(),
                trace.libraryPattern(),
                trace.text());
    }
}
