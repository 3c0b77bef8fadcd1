package dev.headroom.telemetry;

import java.util.List;
import java.util.Optional;

/** One run of LeakCanary, or of Headroom's dump analyser. A clean run has no traces. */
public record LeakAnalysis(long at, List<LeakTrace> traces) {
    public static final int MAX_TRACES = 200;

    /** The limit that it or one of its traces is past, as a sentence. No door takes such an analysis. */
    public Optional<String> limitPassed() {
        return traces.size() > MAX_TRACES
                ? Optional.of("A leak report has at most " + MAX_TRACES + " traces.")
                : traces.stream().flatMap(trace -> trace.limitPassed().stream()).findFirst();
    }

    public LeakAnalysis movedTo(long time) {
        return new LeakAnalysis(time, traces);
    }
}
