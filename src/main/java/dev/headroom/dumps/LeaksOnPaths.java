package dev.headroom.dumps;

import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.heap.RootPath;
import dev.headroom.leaks.LeakSignature;
import dev.headroom.telemetry.LeakTrace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Tells which of a dump's leaks is the same fault as one of its retainers. */
final class LeaksOnPaths {
    /** A full list is no leak because one small screen is among its contents. */
    private static final double LEAST_PART = 0.1;

    private record Traced(TracedLeak leak, LeakTrace trace) {}

    private final List<Traced> biggestFirst;

    LeaksOnPaths(List<TracedLeak> leaks) {
        biggestFirst = leaks.stream()
                .sorted(Comparator.comparingLong(TracedLeak::retainedBytes).reversed())
                .map(leak -> new Traced(leak, BoundedResult.trace(leak)))
                .toList();
    }

    /**
     * The signature of the biggest leak that lies behind the path's field, as screens do in a listener list,
     * or that the path passes through, as it does to the data of a leaked screen.
     */
    Optional<String> explaining(RootPath path, long retainedBytes) {
        Optional<RootPath.Step> field = Suspect.signingField(path);
        return biggestFirst.stream()
                .filter(traced -> traced.leak.retainedBytes() >= LEAST_PART * retainedBytes)
                .filter(traced ->
                        field.filter(step -> has(traced.trace, step)).isPresent() || passesThrough(path, traced.trace))
                .map(traced -> LeakSignature.of(traced.trace))
                .findFirst();
    }

    /** The object of that class could be one that is in use, unless the path reaches it by the leak's references. */
    private static boolean passesThrough(RootPath path, LeakTrace trace) {
        for (int i = 1; i < path.steps().size(); i++) {
            if (path.steps().get(i).className().equals(trace.leakingClass())) {
                var toLeaked = new RootPath(path.gcRoot(), path.steps().subList(0, i), 0);
                return Suspect.signingField(toLeaked)
                        .filter(step -> has(trace, step))
                        .isPresent();
            }
        }
        return false;
    }

    private static boolean has(LeakTrace trace, RootPath.Step field) {
        return trace.steps().stream()
                .anyMatch(step -> step.className().equals(field.className())
                        && step.reference().equals(field.reference()));
    }
}
