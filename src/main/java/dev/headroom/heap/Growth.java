package dev.headroom.heap;

import dev.headroom.art.CodeNames;
import dev.headroom.telemetry.LeakTrace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How one retainer differs between a baseline and a later heap. Sizes include native memory, and are 0 on a side that
 * does not list it.
 */
public record Growth(
        String signature,
        String className,
        String heldBy,
        List<String> holders,
        long baselineBytes,
        long retainedBytes,
        long deltaBytes) {

    /** A retainer on one side, in one dump or as a mean over several. Its first holder is the main one. */
    public record Measured(String signature, String className, List<String> holders, long bytes) {
        private Measured plus(Measured other) {
            return new Measured(signature, className, holders, bytes + other.bytes);
        }

        private Stream<String> stableFields() {
            return holders.stream()
                    .filter(holder -> !holder.startsWith(RootPath.GC_ROOT) && !holder.endsWith(LeakTrace.LOCAL))
                    .map(CodeNames::withoutNumbers);
        }
    }

    public static List<Growth> between(DumpAnalysis baseline, DumpAnalysis later) {
        return between(measured(baseline), baseline.reachableBytes(), measured(later), later.reachableBytes());
    }

    /**
     * What grew most comes first, and what shrank most last. What stayed the same is left out, and so is what one side
     * lacks only because it would be too small to be listed there.
     */
    public static List<Growth> between(
            List<Measured> baseline, long baselineHeapBytes, List<Measured> later, long laterHeapBytes) {
        Map<String, Measured> before = bySignature(baseline);
        Map<String, Measured> after = bySignature(later);
        Map<String, Long> baselineBytes = new HashMap<>();
        List<Growth> changes = new ArrayList<>();
        List<Measured> added = after.values().stream()
                .filter(retainer -> !before.containsKey(retainer.signature))
                .toList();
        for (Measured old : before.values()) {
            Measured successor = after.containsKey(old.signature)
                    ? old
                    : added.stream()
                            .filter(candidate -> shareMainField(old, candidate))
                            .findFirst()
                            .orElse(old);
            if (after.containsKey(successor.signature)) {
                baselineBytes.merge(successor.signature, old.bytes, Long::sum);
            } else if (old.bytes >= leastListed(later, laterHeapBytes)) {
                changes.add(of(old, old.bytes, 0));
            }
        }
        for (Measured retainer : after.values()) {
            if (baselineBytes.containsKey(retainer.signature)
                    || retainer.bytes >= leastListed(baseline, baselineHeapBytes)) {
                changes.add(of(retainer, baselineBytes.getOrDefault(retainer.signature, 0L), retainer.bytes));
            }
        }
        return changes.stream()
                .filter(change -> change.deltaBytes != 0)
                .sorted(Comparator.comparingLong(Growth::deltaBytes).reversed().thenComparing(Growth::heldBy))
                .toList();
    }

    private static long leastListed(List<Measured> listed, long heapBytes) {
        long smallest = listed.stream().mapToLong(Measured::bytes).min().orElse(0);
        return Math.max(heapBytes / Retainers.BIG, listed.size() < Retainers.LISTED ? 0 : smallest);
    }

    /** Screens that gain or lose a second holder change their signature, yet have not vanished and come anew. */
    private static boolean shareMainField(Measured one, Measured other) {
        return one.holders.size() + other.holders.size() > 2
                && (hasMainFieldOf(one, other) || hasMainFieldOf(other, one));
    }

    private static boolean hasMainFieldOf(Measured one, Measured other) {
        String main = CodeNames.withoutNumbers(other.holders.get(0));
        return one.stableFields().anyMatch(main::equals);
    }

    private static Growth of(Measured retainer, long before, long after) {
        return new Growth(
                retainer.signature,
                retainer.className,
                retainer.holders.get(0),
                retainer.holders,
                before,
                after,
                after - before);
    }

    private static Map<String, Measured> bySignature(List<Measured> retainers) {
        Map<String, Measured> merged = new LinkedHashMap<>();
        retainers.forEach(retainer -> merged.merge(retainer.signature, retainer, Measured::plus));
        return merged;
    }

    private static List<Measured> measured(DumpAnalysis analysis) {
        return analysis.retainers().stream()
                .map(retainer -> new Measured(
                        retainer.signature(), retainer.className(), retainer.holders(), retainer.retainedBytes()))
                .toList();
    }
}
