package dev.headroom.dumps;

import dev.headroom.art.AppCode;
import dev.headroom.art.CodeNames;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.heap.RootPath;
import dev.headroom.heap.RootPath.Step;
import dev.headroom.leaks.LeakSignature;
import dev.headroom.telemetry.LeakTrace;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of a dump's leaks is the same fault as one of its retainers. */
final class LeaksOnPaths {
    /** A full list is no leak because one small screen is among its contents. */
    private static final double LEAST_PART = 0.1;

    /** All the dump's traces of one leak group, and the first of them. */
    private record Traced(String signature, LeakTrace trace, long retainedBytes) {
        Traced plus(Traced other) {
            return new Traced(signature, trace, retainedBytes + other.retainedBytes);
        }
    }

    /** What keeps a retainer, and the leak group that this is the fault of, if any. */
    record Blame(HoldingChain chain, @Nullable String leakSignature) {}

    private final List<Traced> biggestFirst;

    LeaksOnPaths(List<TracedLeak> leaks) {
        Map<String, Traced> groups = new LinkedHashMap<>();
        for (TracedLeak leak : leaks) {
            LeakTrace trace = BoundedResult.trace(leak);
            var traced = new Traced(LeakSignature.of(trace), trace, leak.retainedBytes());
            groups.merge(traced.signature, traced, Traced::plus);
        }
        biggestFirst = groups.values().stream()
                .sorted(Comparator.comparingLong(Traced::retainedBytes).reversed())
                .toList();
    }

    /**
     * Where a retainer is found depends on how often a leak has struck: in the data of one leaked screen, but in the
     * list or the queue that holds twenty. Both are one fault, so the chain is made to end at the leaking object.
     */
    Blame blame(RootPath path, long retainedBytes) {
        HoldingChain chain = HoldingChain.of(path);
        return biggestFirst.stream()
                .filter(leak -> leak.retainedBytes >= LEAST_PART * retainedBytes)
                .flatMap(leak -> cutShort(chain, leak.trace)
                        .or(() -> ledOn(chain, leak.trace))
                        .map(toLeak -> new Blame(toLeak, leak.signature))
                        .stream())
                .findFirst()
                .orElseGet(() -> new Blame(chain, null));
    }

    /**
     * A chain that passes through the leaking object, up to there. An object of that class could be one that is in use,
     * unless the chain reaches it by the leak's references.
     */
    private static Optional<HoldingChain> cutShort(HoldingChain chain, LeakTrace trace) {
        List<Step> steps = chain.steps();
        String leaking = trace.leakingClasses().get(0);
        return IntStream.range(1, steps.size())
                .filter(i -> steps.get(i).className().equals(leaking))
                .mapToObj(i -> new HoldingChain(steps.subList(0, i)))
                .filter(start -> placeIn(trace, start) >= 0)
                .findFirst();
    }

    /**
     * A chain that has the leaking object behind it. All that an app posts waits in the same queue of the platform's,
     * so a chain without a field of the app's goes on by the leak's references.
     */
    private static Optional<HoldingChain> ledOn(HoldingChain chain, LeakTrace trace) {
        int place = placeIn(trace, chain);
        if (place < 0) {
            return Optional.empty();
        }
        if (chain.appsField(AppCode.UNKNOWN).isPresent()) {
            return Optional.of(chain);
        }
        // A trace does not give the package of a class that a field is inherited from.
        Stream<Step> onward = trace.steps().stream()
                .skip(place + 1L)
                .filter(step -> step.suspect() && step.owner().equals(CodeNames.simpleName(step.className())))
                .map(step -> new Step(step.className(), step.className(), step.reference(), step.isStatic(), 0));
        return Optional.of(
                new HoldingChain(Stream.concat(chain.steps().stream(), onward).toList()));
    }

    /** Where the trace has the chain's signing step, or -1. Shark prints a queue's field as an entry of the queue. */
    private static int placeIn(LeakTrace trace, HoldingChain chain) {
        Step signing = chain.signingStep().orElse(null);
        for (int i = 0; signing != null && i < trace.steps().size(); i++) {
            LeakTrace.Step step = trace.steps().get(i);
            if (step.className().equals(signing.className())
                    && (step.reference().equals(signing.reference())
                            || step.reference().equals(LeakTrace.ENTRY))) {
                return i;
            }
        }
        return -1;
    }
}
