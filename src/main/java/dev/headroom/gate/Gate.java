package dev.headroom.gate;

import dev.headroom.database.Part;
import dev.headroom.reports.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The release gate's calculation, apart from any database. Any check can fail a release. A pass needs the check of OOMs
 * to pass, and no other to look worse than the tolerance: waiting for all four would never let an app pass whose
 * devices report no kills.
 */
final class Gate {
    // How many standard errors an estimate must lie from the tolerance for a pass, and from equality for a failure, as
    // SequentialTesting works out near those effects. Each has 0.84 added, for four chances in five of getting there.
    private static final double DEVIATES_TO_PASS = 2.65 + 0.84;
    private static final double DEVIATES_TO_FAIL = 3.75 + 0.84;

    /** The log of the likelihood ratio at which a rate is found to be below the floor, with a little to spare. */
    private static final double EVIDENCE_FOR_FLOOR = 4;

    /** Shrinks a log ratio towards 0 as if by some 16 deaths shared equally, so that a few promise no early answer. */
    private static final double PRIOR_INFORMATION = 4;

    /** In the order of {@link CheckName}. */
    final List<Check> checks;

    private final DeathTable ooms;
    private final Check oomCheck;
    private final Thresholds thresholds;

    Gate(DeathTable ooms, DeathTable kills, Evidence heapPeaks, Evidence anonPeaks, Thresholds thresholds) {
        this.ooms = ooms;
        this.thresholds = thresholds;
        checks = Part.forEach(List.of(CheckName.values()), name -> {
            Evidence evidence = switch (name) {
                case OOM -> ooms;
                case KILLS -> kills;
                case HEAP_PEAK -> heapPeaks;
                case ANON_PEAK -> anonPeaks;
            };
            return new Check(name, evidence, thresholds);
        });
        oomCheck = checks.get(0);
    }

    Verdict verdict() {
        if (checks.stream().anyMatch(check -> check.verdict() == Verdict.FAIL)) {
            return Verdict.FAIL;
        }
        return checks.stream().anyMatch(Check::looksWorse) ? Verdict.INCONCLUSIVE : oomCheck.verdict();
    }

    String reason() {
        if (!oomCheck.hasData()) {
            return "The two have no device class, process, origin and foreground state in common, so there is nothing to compare.";
        }
        Predicate<Check> decides = verdict() == Verdict.FAIL
                ? check -> check.verdict() == Verdict.FAIL
                : check -> check.name == CheckName.OOM || check.looksWorse();
        List<String> sentences = new ArrayList<>(
                checks.stream().filter(decides).map(Check::reason).toList());
        Long more = moreSessionsNeeded();
        if (more != null) {
            sentences.add(Words.format(
                    "About %,d more candidate sessions should decide the OOM rate, if the baseline's grow in step.",
                    more));
        }
        List<Check> open = checks.stream()
                .filter(decides.negate())
                .filter(check -> check.verdict() == Verdict.INCONCLUSIVE)
                .toList();
        name("Undecided", open.stream().filter(Check::hasData), sentences);
        name("No data", open.stream().filter(check -> !check.hasData()), sentences);
        return String.join(" ", sentences);
    }

    /** Roughly how many more candidate sessions would decide the check of OOMs, where the verdict waits for that. */
    @Nullable
    Long moreSessionsNeeded() {
        if (verdict() == Verdict.FAIL || !oomCheck.needsMoreSessions()) {
            return null;
        }
        DeathCounts candidate = ooms.compared(ooms.deviceClasses()).candidate();
        double growth = Math.min(growthToDecideRatio(), growthToReachFloor(candidate));
        if (Double.isInfinite(growth)) {
            return null;
        }
        double more = Math.ceil(candidate.sessions() * Math.max(0.1, growth - 1));
        return BigDecimal.valueOf(more).round(new MathContext(2)).longValue();
    }

    /** A standard error shrinks with the square root of the sessions. Infinite where nobody has died. */
    private double growthToDecideRatio() {
        RateRatio ratio = ooms.ratio(ooms.deviceClasses(), thresholds);
        double logRatio = ratio.surplus(1) / (ratio.information() + PRIOR_INFORMATION);
        double errorToDecide = Math.max(
                logRatio / DEVIATES_TO_FAIL, (Math.log1p(thresholds.tolerance()) - logRatio) / DEVIATES_TO_PASS);
        return 1 / (ratio.information() * errorToDecide * errorToDecide);
    }

    /** Evidence against the floor grows with each session by the Poisson divergence of the candidate's rate from it. */
    private double growthToReachFloor(DeathCounts candidate) {
        double rate = candidate.rate();
        double floor = thresholds.floor();
        if (rate >= floor) {
            return Double.POSITIVE_INFINITY;
        }
        double divergence = floor - rate + (rate == 0 ? 0 : rate * Math.log(rate / floor));
        return EVIDENCE_FOR_FLOOR / (divergence * candidate.sessions());
    }

    private static void name(String label, Stream<Check> checks, List<String> sentences) {
        List<String> names = checks.map(check -> check.name.inWords).toList();
        if (!names.isEmpty()) {
            sentences.add(label + ": " + Words.list(names) + ".");
        }
    }
}
