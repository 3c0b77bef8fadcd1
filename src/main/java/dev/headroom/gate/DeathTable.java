package dev.headroom.gate;

import dev.headroom.query.GroupKey;
import dev.headroom.reports.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Both releases' sessions and deaths of one kind, by stratum and day, and which of them can be compared. */
final class DeathTable implements Evidence {
    /** Below this share of what all days could tell, the shared days are a few stragglers. */
    private static final double LEAST_OVERLAP = 0.05;

    /** One or two deaths in a stray stratum are always a surprise, and never a reason. */
    private static final int FEWEST_STRAY_DEATHS = 3;

    private record ClassAndSide(String deviceClass, Side side) {}

    private final Map<Stratum, Map<Long, PairedCounts>> strata = new LinkedHashMap<>();

    /** The sum over installs of the square of their counted deaths. */
    private final Map<ClassAndSide, Long> squaredDeaths = new HashMap<>();

    /** The pairs that have both sides, by device class. Null until it is needed. */
    private @Nullable Map<String, List<PairedCounts>> comparable;

    /** {@code installDays} is the sum, over the deaths, of the days on which their install died in this release. */
    void add(Stratum stratum, long day, Side side, DeathCounts counts, long installDays) {
        var pair = side == Side.BASELINE
                ? new PairedCounts(counts, DeathCounts.NONE)
                : new PairedCounts(DeathCounts.NONE, counts);
        strata.computeIfAbsent(stratum, added -> new TreeMap<>()).merge(day, pair, PairedCounts::plus);
        squaredDeaths.merge(new ClassAndSide(stratum.deviceClass(), side), installDays, Long::sum);
        comparable = null;
    }

    /** Every class that either side has, smallest first. */
    Set<String> allClasses() {
        return comparable().keySet();
    }

    @Override
    public Set<String> deviceClasses() {
        return allClasses().stream()
                .filter(name -> !pairs(List.of(name)).isEmpty())
                .collect(Collectors.toSet());
    }

    @Override
    public RateRatio ratio(Collection<String> deviceClasses, Thresholds thresholds) {
        // A side with few deaths can't show how its installs recur, so the greater of the two factors is taken.
        double dispersion =
                Math.max(dispersion(deviceClasses, Side.BASELINE), dispersion(deviceClasses, Side.CANDIDATE));
        return new RateRatio(
                pairs(deviceClasses).stream().map(PairedCounts::split).toList(),
                dispersion,
                Math.log1p(thresholds.tolerance()));
    }

    @Override
    public Reading reading(Collection<String> deviceClasses, Side side) {
        DeathCounts counts = compared(deviceClasses).of(side);
        return new Reading(counts.sessions(), counts.deaths(), counts.sessions() == 0 ? null : counts.rate(), null);
    }

    /** It needs no baseline, so all the candidate's sessions in these classes count. */
    @Override
    public boolean isBelowFloor(Collection<String> deviceClasses, Thresholds thresholds) {
        DeathCounts candidate = total(deviceClasses).candidate();
        double dispersion = dispersion(deviceClasses, Side.CANDIDATE);
        return SequentialTesting.surelyFewer(
                candidate.deaths() / dispersion,
                thresholds.floor() * candidate.sessions() / dispersion,
                Check.WRONG_PASS);
    }

    /**
     * The candidate may die where the baseline has no sessions, as in a new process, or on the days after a rollout has
     * ended. Those deaths are set against the baseline's rate in their stratum, or else its overall rate.
     */
    @Override
    public Optional<String> objection(Thresholds thresholds) {
        boolean byDay = sharesDays();
        double overallRate = total(allClasses()).baseline().rate();
        DeathCounts unmatched = DeathCounts.NONE;
        double allowed = 0;
        for (Map<Long, PairedCounts> days : strata.values()) {
            DeathCounts baseline = PairedCounts.sum(days.values()).baseline();
            double rate = baseline.deaths() == 0 ? overallRate : baseline.rate();
            for (PairedCounts pair : pairs(days, byDay)) {
                if (!pair.hasBoth()) {
                    unmatched = unmatched.plus(pair.candidate());
                    allowed += pair.candidate().sessions()
                            * Math.max(thresholds.floor(), (1 + thresholds.tolerance()) * rate);
                }
            }
        }
        double dispersion = dispersion(allClasses(), Side.CANDIDATE);
        if (unmatched.deaths() < FEWEST_STRAY_DEATHS
                || !SequentialTesting.surelyMore(
                        unmatched.deaths() / dispersion, allowed / dispersion, Check.WRONG_PASS)) {
            return Optional.empty();
        }
        return Optional.of(Words.format(
                "%,d of its other %,d sessions died, on a day or in a device class, process, origin or foreground state without baseline sessions to compare",
                unmatched.deaths(), unmatched.sessions()));
    }

    /** Everything in some classes, compared or not. */
    PairedCounts total(Collection<String> deviceClasses) {
        return strata.entrySet().stream()
                .filter(stratum -> deviceClasses.contains(stratum.getKey().deviceClass()))
                .flatMap(stratum -> stratum.getValue().values().stream())
                .reduce(PairedCounts.EMPTY, PairedCounts::plus);
    }

    PairedCounts compared(Collection<String> deviceClasses) {
        return PairedCounts.sum(pairs(deviceClasses));
    }

    /** The rate that the baseline would have, were its sessions spread over strata and days like the candidate's. */
    @Nullable
    Double baselineRateOnCandidateMix() {
        long sessions = compared(allClasses()).candidate().sessions();
        double deaths = pairs(allClasses()).stream()
                .mapToDouble(pair -> pair.baseline().rate() * pair.candidate().sessions())
                .sum();
        return sessions == 0 ? null : deaths / sessions;
    }

    /** Whether the releases ran side by side for long enough to be compared day by day. */
    boolean sharesDays() {
        return weight(true) > LEAST_OVERLAP * weight(false);
    }

    /**
     * An install that dies day after day is one witness, not seven. If each install brings k deaths at once, their
     * variance is that of independent ones times Σk² / Σk.
     */
    private double dispersion(Collection<String> deviceClasses, Side side) {
        long deaths = total(deviceClasses).of(side).deaths();
        long squares = deviceClasses.stream()
                .mapToLong(name -> squaredDeaths.getOrDefault(new ClassAndSide(name, side), 0L))
                .sum();
        return deaths == 0 ? 1 : (double) squares / deaths;
    }

    private double weight(boolean byDay) {
        return strata.values().stream()
                .flatMap(days -> pairs(days, byDay).stream())
                .mapToDouble(PairedCounts::weight)
                .sum();
    }

    private List<PairedCounts> pairs(Collection<String> deviceClasses) {
        return deviceClasses.stream()
                .flatMap(name -> comparable().getOrDefault(name, List.of()).stream())
                .toList();
    }

    private Map<String, List<PairedCounts>> comparable() {
        if (comparable == null) {
            boolean byDay = sharesDays();
            Map<String, List<PairedCounts>> classes = new HashMap<>();
            strata.forEach((stratum, days) -> pairs(days, byDay).forEach(pair -> {
                List<PairedCounts> own = classes.computeIfAbsent(stratum.deviceClass(), added -> new ArrayList<>());
                if (pair.hasBoth()) {
                    own.add(pair);
                }
            }));
            Map<String, List<PairedCounts>> sorted = new LinkedHashMap<>();
            classes.entrySet().stream()
                    .sorted(Map.Entry.comparingByKey(Comparator.comparing(GroupKey::sortText)))
                    .forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
            comparable = sorted;
        }
        return comparable;
    }

    private static Collection<PairedCounts> pairs(Map<Long, PairedCounts> days, boolean byDay) {
        return byDay ? days.values() : List.of(PairedCounts.sum(days.values()));
    }
}
