package dev.headroom.dumps;

import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.LeakTrace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** An analysis that is fit to store, and its JSON. The analyser bounds every list but the leaks. */
record BoundedResult(DumpAnalysis analysis, String json) {
    static final int MAX_LEAKS = LeakAnalysis.MAX_TRACES;

    private static final int MAX_TRACE_CHARACTERS = 2 << 20;
    private static final int MAX_CHARACTERS = 4 << 20;

    static BoundedResult of(DumpAnalysis whole) throws UnfitDump {
        List<TracedLeak> kept = biggestLeaks(whole.leaks());
        List<String> notes = new ArrayList<>(whole.notes());
        if (kept.size() < whole.leaks().size()) {
            notes.add("Only " + kept.size() + " of " + whole.leaks().size()
                    + " leaks are kept. The analyze command lists all.");
        }
        DumpAnalysis analysis = whole.with(kept, notes);
        String json = JsonMapper.shared().writeValueAsString(analysis);
        if (json.length() > MAX_CHARACTERS) {
            throw tooLarge();
        }
        return new BoundedResult(analysis, json);
    }

    static UnfitDump tooLarge() {
        return new UnfitDump("The result is too large to store. The analyze command can print it.");
    }

    /** Of a leak that was kept, which is one that can be read. */
    static LeakTrace trace(TracedLeak leak) {
        return leak.readTrace().orElseThrow();
    }

    private static List<TracedLeak> biggestLeaks(List<TracedLeak> all) {
        List<TracedLeak> kept = new ArrayList<>();
        int room = MAX_TRACE_CHARACTERS;
        for (TracedLeak leak : all.stream()
                .sorted(Comparator.comparingLong(TracedLeak::retainedBytes).reversed())
                .toList()) {
            if (kept.size() < MAX_LEAKS
                    && leak.trace().length() <= room
                    && leak.readTrace().isPresent()) {
                kept.add(leak);
                room -= leak.trace().length();
            }
        }
        return kept;
    }
}
