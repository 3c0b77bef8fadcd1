package dev.headroom.gate;

import dev.headroom.query.GroupKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Two versions' sessions, by stratum and day, and which of them can be compared. */
final class DeathTable {
    /** Sessions whose risk is alike, whatever their version. */
    record Stratum(String deviceClass, String process, String origin, String foreground) {}

    /** Below this share of what all days could tell, the shared days are a few stragglers. */
    private static final double LEAST_OVERLAP = 0.05;

    private final Map<Stratum, Map<Long, PairedCounts>> strata = new LinkedHashMap<>();
    private final Map<String, Clusters> baselineClusters = new HashMap<>();
    private final Map<String, Clusters> candidateClusters = new HashMap<>();

    private record Clusters(double deaths, double squares) {
        Clusters plus(Clusters other) {
            return new Clusters(deaths + other.deaths, squares + other.squares);
        }
    }

    void add(Stratum stratum, long day, boolean candidate, DeathCounts counts) {
        strata.computeIfAbsent(stratum, added -> new TreeMap<>())
                .merge(day, candidate ? new PairedCounts(DeathCounts.NONE, counts) : new PairedCounts(counts, DeathCounts.NONE), PairedCounts::plus);
    }

    /** Notes some counted deaths, and the sum over them of the days on which their install died in that version. */
    void addClusters(String deviceClass, boolean candidate, long deaths, long installDays) {
        (candidate ? candidateClusters : baselineClusters)
                .merge(deviceClass, new Clusters(deaths, installDays), Clusters::plus);
    }

    /**
     * An install that dies day after day is one witness, not seven: the variance grows by this factor. It is the greater
     * of the two versions' factors, since a mean would hide one such install in a small candidate.
     */
    double dispersion(Collection<String> deviceClasses) {
        return Math.max(dispersion(baselineClusters, deviceClasses), dispersion(candidateClusters, deviceClasses));
    }

    private static double dispersion(Map<String, Clusters> clusters, Collection<String> deviceClasses) {
        Clusters all = deviceClasses.stream()
                .map(deviceClass -> clusters.getOrDefault(deviceClass, new Clusters(0, 0)))
                .reduce(new Clusters(0, 0), Clusters::plus);
        return all.deaths() == 0 ? 1 : all.squares() / all.deaths();
    }

    /** Everything, compared or not. */
    PairedCounts total() {
        return PairedCounts.sum(wholeStrata().toList());
    }

    /** Whether the versions ran side by side for long enough to be compared day by day. */
    boolean sharesDays() {
        double byDay = strata.values().stream()
                .flatMap(days -> days.values().stream())
                .mapToDouble(PairedCounts::weight)
                .sum();
        return byDay > LEAST_OVERLAP * wholeStrata().mapToDouble(PairedCounts::weight).sum();
    }

    /** The cells that have both versions, by device class. A class with none has an empty list. */
    NavigableMap<String, List<PairedCounts>> comparable() {
        boolean byDay = sharesDays();
        NavigableMap<String, List<PairedCounts>> classes = new TreeMap<>(Comparator.comparing(GroupKey::sortText));
        strata.forEach((stratum, days) -> classes.computeIfAbsent(stratum.deviceClass(), added -> new ArrayList<>())
                .addAll(comparable(days.values(), byDay)));
        return classes;
    }

    /** The candidate's sessions in strata that give no comparison at all, such as a new process. */
    DeathCounts unmatched() {
        boolean byDay = sharesDays();
        return strata.values().stream()
                .filter(days -> comparable(days.values(), byDay).isEmpty())
                .map(days -> PairedCounts.sum(days.values()).candidate())
                .reduce(DeathCounts.NONE, DeathCounts::plus);
    }

    private static List<PairedCounts> comparable(Collection<PairedCounts> days, boolean byDay) {
        return (byDay ? days.stream() : Stream.of(PairedCounts.sum(days)))
                .filter(PairedCounts::hasBoth)
                .toList();
    }

    private Stream<PairedCounts> wholeStrata() {
        return strata.values().stream().map(days -> PairedCounts.sum(days.values()));
    }
}
