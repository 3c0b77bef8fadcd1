package dev.headroom.shark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import shark.AndroidObjectInspectors;
import shark.AndroidReferenceMatchers;
import shark.FilteringLeakingObjectFinder;
import shark.HeapAnalysis;
import shark.HeapAnalysisFailure;
import shark.HeapAnalysisSuccess;
import shark.HeapAnalyzer;
import shark.HprofHeapGraph;
import shark.HprofIndex;
import shark.Leak;

/** Shark 2.14 as LeakCanary runs it, with retained sizes: the reference for results and for speed. */
public final class StockShark {
    private StockShark() {}

    /** Takes the file and whether it is of Android, and prints each leak's signature. */
    public static void main(String[] args) throws IOException {
        leaks(Path.of(args[0]), Boolean.parseBoolean(args[1])).forEach(leak -> System.out.println(leak.getSignature()));
    }

    public static List<Leak> leaks(Path dump, boolean android) throws IOException {
        try (var graph = HprofHeapGraph.Companion.openHeapGraph(
                dump.toFile(), null, HprofIndex.Companion.defaultIndexedGcRootTags())) {
            HeapAnalysis analysis = new HeapAnalyzer(step -> {})
                    .analyze(
                            dump.toFile(),
                            graph,
                            new FilteringLeakingObjectFinder(
                                    AndroidObjectInspectors.Companion.getAppLeakingObjectFilters()),
                            android
                                    ? AndroidReferenceMatchers.Companion.getAppDefaults()
                                    : AndroidReferenceMatchers.Companion.getIgnoredReferencesOnly(),
                            true,
                            AndroidObjectInspectors.Companion.getAppDefaults(),
                            unused -> Map.of());
            if (analysis instanceof HeapAnalysisFailure failure) {
                throw failure.getException();
            }
            var success = (HeapAnalysisSuccess) analysis;
            return Stream.<Leak>concat(success.getApplicationLeaks().stream(), success.getLibraryLeaks().stream())
                    .toList();
        }
    }
}
