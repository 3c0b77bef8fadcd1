package dev.headroom.causes;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.headroom.dumps.Death;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A window's graphs, as a sample of its full-heap OOMs.
 *
 * <p>The quota takes about as many graphs from a version and class with ten thousand deaths as from one with a hundred.
 * So each graph stands for the deaths of its own version and class, divided among the graphs there. Deaths on a class
 * without graphs are taken to be like the rest of their version, and those of a version without any like all others.
 * The limiter's victims had no OOM, and stand for none.
 */
final class DeathSample {
    /** What the quota counts by. */
    record VersionAndClass(String appVersion, String deviceClass) {
        static VersionAndClass of(Death death) {
            return new VersionAndClass(death.appVersion(), death.deviceClass());
        }
    }

    final List<Death> deaths;
    final long fullHeapOoms;

    /** Those of the OOMs whose version and class sent no graph. */
    final long oomsWithoutGraphs;

    private final Map<VersionAndClass, Double> weights = new HashMap<>();
    private final double totalWeight;

    /** Kish's: the size of an even sample that would be as precise. */
    private final double effectiveSize;

    DeathSample(List<Death> deaths, Map<VersionAndClass, Long> ooms) {
        this.deaths = deaths;
        Map<VersionAndClass, Long> graphs = deaths.stream()
                .filter(death -> !death.byLimiter())
                .collect(groupingBy(VersionAndClass::of, counting()));
        // A graph can come without its session, and is one death all the same.
        graphs.forEach((where, count) ->
                weights.put(where, Math.max(1, (double) ooms.getOrDefault(where, 0L) / count)));
        spreadWithinVersions(ooms, graphs);
        fullHeapOoms = ooms.values().stream().mapToLong(Long::longValue).sum();
        oomsWithoutGraphs = ooms.entrySet().stream()
                .filter(entry -> !graphs.containsKey(entry.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        totalWeight = oomsBehind(deaths);
        double squares = deaths.stream()
                .mapToDouble(death -> Math.pow(oomsBehind(death), 2))
                .sum();
        effectiveSize = squares == 0 ? 0 : totalWeight * totalWeight / squares;
    }

    /** Scales each version's weights up, so that its graphs also stand for its classes that sent none. */
    private void spreadWithinVersions(Map<VersionAndClass, Long> ooms, Map<VersionAndClass, Long> graphs) {
        Map<String, Double> covered = new HashMap<>();
        weights.forEach((where, weight) ->
                covered.merge(where.appVersion(), weight * graphs.getOrDefault(where, 0L), Double::sum));
        Map<String, Double> uncovered = new HashMap<>();
        ooms.forEach((where, count) ->
                uncovered.merge(where.appVersion(), graphs.containsKey(where) ? 0.0 : count, Double::sum));
        weights.replaceAll((where, weight) -> weight
                * (1
                        + uncovered.getOrDefault(where.appVersion(), 0.0)
                                / covered.getOrDefault(where.appVersion(), 1.0)));
    }

    Proportion shareOfGraphs(List<Death> some) {
        return Proportion.of(deaths.isEmpty() ? 0 : (double) some.size() / deaths.size(), deaths.size());
    }

    /** Empty where no graph or no session tells of an OOM. */
    Optional<Proportion> shareOfOoms(List<Death> some) {
        return totalWeight == 0 || fullHeapOoms == 0
                ? Optional.empty()
                : Optional.of(Proportion.of(Math.min(1, oomsBehind(some) / totalWeight), effectiveSize));
    }

    /** How many deaths these stand for, by which causes are ranked. */
    double toll(List<Death> some) {
        return oomsBehind(some)
                + (double) some.stream().filter(Death::byLimiter).count();
    }

    private double oomsBehind(List<Death> some) {
        return some.stream().mapToDouble(this::oomsBehind).sum();
    }

    private double oomsBehind(Death death) {
        return death.byLimiter() ? 0 : weights.getOrDefault(VersionAndClass.of(death), 1.0);
    }
}
