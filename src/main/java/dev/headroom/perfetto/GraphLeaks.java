package dev.headroom.perfetto;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.heap.ReferenceRules;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.shark.LibraryLeaks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the Activities, Services and Fragments that have ended and are still held, and traces them as LeakCanary would. */
public final class GraphLeaks {
    /** For a trace that does not name its device: the first Android that gives apps their graphs. */
    private static final AndroidBuild LIKELY_BUILD = new AndroidBuild(35, "", "");

    private final PerfettoHeap heap;
    private final ReferenceRules rules;
    private final Lifecycles lifecycles;

    public GraphLeaks(PerfettoHeap heap, ReferenceRules rules) {
        this.heap = heap;
        this.rules = rules;
        lifecycles = new Lifecycles(heap);
    }

    /** The worst first. */
    public List<TracedLeak> trace(RetainedSizes retained) {
        BitSet ended = lifecycles.ended();
        if (ended.isEmpty()) {
            return List.of();
        }
        var libraryLeaks = new LibraryLeaks(requireNonNullElse(heap.build(), LIKELY_BUILD));
        var paths = new LeakPaths(heap, rules, libraryLeaks, ended);
        var verdicts = new Verdicts(heap, lifecycles);
        Map<String, List<JudgedPath>> bySignature = new LinkedHashMap<>();
        ended.stream().filter(paths::leadsDirectlyTo).forEach(object -> {
            var path = new JudgedPath(heap, paths, verdicts, retained, object);
            bySignature
                    .computeIfAbsent(path.signature(), signature -> new ArrayList<>())
                    .add(path);
        });
        return bySignature.values().stream()
                .map(alike -> leakOf(alike, retained))
                .sorted(Comparator.comparingLong(TracedLeak::retainedBytes).reversed())
                .toList();
    }

    /** Says which leaks it could not look for. */
    public List<String> notes() {
        return lifecycles.notes();
    }

    private static TracedLeak leakOf(List<JudgedPath> alike, RetainedSizes retained) {
        long bytes = alike.stream()
                .mapToInt(JudgedPath::biggestLeakingObject)
                .distinct()
                .mapToLong(retained::bytes)
                .sum();
        var trace = alike.get(0).print(bytes);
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
