package dev.headroom.heap;

import dev.headroom.advice.LeakAdvice;
import dev.headroom.art.AppCode;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.telemetry.LeakTrace;
import java.util.List;
import java.util.Optional;

/** Gives a dump's leaks the advice that posted traces get. */
public final class DumpAdvice {
    private DumpAdvice() {}

    /** What one leak shows about the app's code also serves the others. */
    public static DumpAnalysis added(DumpAnalysis analysis, AppCode known) {
        List<TracedLeak> leaks = analysis.leaks();
        AppCode code =
                known.withScreens(leaks.stream().map(TracedLeak::leakingClass).toList());
        return analysis.with(
                leaks.stream()
                        .map(leak -> path(leak)
                                .map(path -> leak.with(LeakAdvice.of(path, code)))
                                .orElse(leak))
                        .toList(),
                analysis.notes());
    }

    /** A dump can hold longer paths and stranger names than a posted trace may. Such a leak is shown without advice. */
    private static Optional<LeakTrace> path(TracedLeak leak) {
        return leak.readTrace().filter(trace -> trace.limitPassed().isEmpty());
    }
}
