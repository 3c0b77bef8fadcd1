package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.reports.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.statistics.distribution.PoissonDistribution;
import org.jspecify.annotations.Nullable;

/** The release gate's calculation, apart from any database. */
final class Gate {
    /** A verdict in words. {@code moreSessionsNeeded} counts the candidate's. */
    record Decision(
            Verdict verdict, String reason, @Nullable Long moreSessionsNeeded) {}

    private final Map<String, RateRatio> classes = new LinkedHashMap<>();
    private final RateRatio overall;
    private final DeathCounts unmatched;
    private final List<String> worseClasses;

    Gate(DeathTable trial) {
        Map<String, List<PairedCounts>> cells = trial.comparable();
        cells.forEach((name, own) -> classes.put(name, new RateRatio(own, trial.dispersion(List.of(name)))));
        overall =
                new RateRatio(cells.values().stream().flatMap(List::stream).toList(), trial.dispersion(cells.keySet()));
        unmatched = trial.unmatched();
        // An equal release may fail 5% of the time: half of that overall, and half shared by the classes with deaths.
        long tested = classes.values().stream()
                .filter(ratio -> ratio.total().deaths() > 0)
                .count();
        worseClasses = classes.entrySet().stream()
                .filter(entry -> entry.getValue().chanceIfEqual() * Math.max(1, tested) < RateRatio.TAIL)
                .map(Map.Entry::getKey)
                .toList();
    }

    RateRatio overall() {
        return overall;
    }

    Map<String, RateRatio> classes() {
        return classes;
    }

    boolean isWorse(String deviceClass) {
        return worseClasses.contains(deviceClass);
    }

    /** A tolerance of 0.2 lets a candidate pass that is, with confidence, no more than 20% worse. */
    Decision decide(double tolerance) {
        PairedCounts total = overall.total();
        if (!total.hasBoth()) {
            return new Decision(
                    Verdict.INCONCLUSIVE,
                    "The versions have no device class, process, origin and foreground state in common, so there is nothing to compare.",
                    null);
        }
        if (overall.chanceIfEqual() < RateRatio.TAIL) {
            String where = worseClasses.isEmpty() ? "" : " It is clearly worse on " + Words.list(worseClasses) + ".";
            return new Decision(Verdict.FAIL, "The candidate is worse: " + describe(overall) + "." + where, null);
        }
        if (!worseClasses.isEmpty()) {
            String each = worseClasses.stream()
                    .map(name -> "on " + name + ", " + describe(requireNonNull(classes.get(name))))
                    .collect(Collectors.joining("; "));
            return new Decision(Verdict.FAIL, "The candidate is not clearly worse overall, but " + each + ".", null);
        }
        Double high = overall.high();
        if (high == null || high > 1 + tolerance) {
            return tooEarly(tolerance);
        }
        if (unmatchedDieTooOften(tolerance)) {
            return new Decision(
                    Verdict.INCONCLUSIVE,
                    Words.format(
                            "Where both versions ran, the candidate is no more than %s worse. But %,d of its other %,d sessions died, in a device class, process, origin or foreground state without baseline sessions to compare.",
                            Words.percent(tolerance), unmatched.oomSessions(), unmatched.sessions()),
                    null);
        }
        return new Decision(
                Verdict.PASS,
                "The candidate is no more than " + Words.percent(tolerance) + " worse: " + describe(overall) + ".",
                null);
    }

    private Decision tooEarly(double tolerance) {
        PairedCounts total = overall.total();
        long sessions = total.candidate().sessions();
        double more = Math.ceil(sessions * Math.max(0.1, overall.growthToDecide(1 + tolerance) - 1));
        long rounded = BigDecimal.valueOf(more).round(new MathContext(2)).longValue();
        String reason = total.deaths() == 0
                ? Words.format(
                        "Neither version has had an OOM, in %,d baseline and %,d candidate sessions, so there is no ratio to judge. That takes at least %,d more candidate sessions.",
                        total.baseline().sessions(), sessions, rounded)
                : Words.format(
                        "The candidate may be no worse, or over %s worse: %s. About %,d more candidate sessions should decide it, if the baseline's grow in step.",
                        Words.percent(tolerance), describe(overall), rounded);
        return new Decision(Verdict.INCONCLUSIVE, reason, rounded);
    }

    /** Whether the deaths that no comparison covers are clearly more than the baseline's rate would allow. */
    private boolean unmatchedDieTooOften(double tolerance) {
        DeathCounts baseline = overall.total().baseline();
        double allowed = (1 + tolerance) * unmatched.sessions() * baseline.oomSessions() / baseline.sessions();
        // One death in a stray stratum is always a surprise, and never a reason.
        return unmatched.oomSessions() > 2
                && PoissonDistribution.of(allowed).survivalProbability(Math.toIntExact(unmatched.oomSessions() - 1))
                        < RateRatio.TAIL;
    }

    private static String describe(RateRatio ratio) {
        PairedCounts total = ratio.total();
        return total.baseline().oomSessions() == 0
                ? Words.format(
                        "%,d of its %,d sessions died of an OOM, and none of the baseline's %,d",
                        total.candidate().oomSessions(),
                        total.candidate().sessions(),
                        total.baseline().sessions())
                : Words.format(
                        "its OOM rate is %.2f times the baseline's (95%% interval %.2f to %.2f)",
                        ratio.estimate(), ratio.low(), ratio.high());
    }
}
