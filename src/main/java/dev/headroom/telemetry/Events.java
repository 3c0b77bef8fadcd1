package dev.headroom.telemetry;

import java.util.ArrayList;
import java.util.List;

/** Some of one session's events. */
public record Events(
        List<HeapSnapshot> heapSnapshots,
        List<GcEvent> gcEvents,
        List<Oom> ooms,
        List<Exit> exits,
        List<LeakAnalysis> leakAnalyses) {
    public static final Events NONE = new Events(List.of(), List.of(), List.of(), List.of(), List.of());

    /** Empty lists, for a reader to fill. */
    public static Events collector() {
        return new Events(
                new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    public int size() {
        return heapSnapshots.size() + gcEvents.size() + ooms.size() + exits.size() + leakAnalyses.size();
    }
}
