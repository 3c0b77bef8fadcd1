package dev.headroom.gate;

import dev.headroom.query.GroupKey;
import dev.headroom.reports.Words;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One of the gate's four checks: its verdict, and the words for it. */
final class Check {
    /**
     * The chance that a check ever fails an equal release overall, and in any one device class. Four checks with both
     * come to 5%.
     */
    static final double WRONG_FAIL = 0.01;

    private static final double WRONG_FAIL_IN_CLASSES = 0.0025;

    /** The chance that a check ever passes a release that is as much worse as the tolerance. */
    static final double WRONG_PASS = 0.05;

    private enum Finding {
        NO_DATA(Verdict.INCONCLUSIVE),
        WORSE(Verdict.FAIL),
        WORSE_IN_CLASSES(Verdict.FAIL),
        UNMATCHED_DEATHS(Verdict.INCONCLUSIVE),
        WITHIN_TOLERANCE(Verdict.PASS),
        BELOW_FLOOR(Verdict.PASS),
        LOOKS_WORSE(Verdict.INCONCLUSIVE),
        UNDECIDED(Verdict.INCONCLUSIVE);

        final Verdict verdict;

        Finding(Verdict verdict) {
            this.verdict = verdict;
        }
    }

    final CheckName name;
    final Evidence evidence;

    /** Clearly and by enough to matter, allowing for the number of classes. Smallest first. */
    final List<String> worseClasses;

    private final Thresholds thresholds;
    private final Set<String> classes;
    private final Finding finding;

    Check(CheckName name, Evidence evidence, Thresholds thresholds) {
        this.name = name;
        this.evidence = evidence;
        this.thresholds = thresholds;
        classes = evidence.deviceClasses();
        // A lone class is the whole, and so no second try.
        double errorRate = classes.size() == 1 ? WRONG_FAIL : WRONG_FAIL_IN_CLASSES / classes.size();
        worseClasses = classes.stream()
                .filter(deviceClass -> isWorse(List.of(deviceClass), errorRate))
                .sorted(Comparator.comparing(GroupKey::sortText))
                .toList();
        finding = find();
    }

    Verdict verdict() {
        return finding.verdict;
    }

    boolean hasData() {
        return finding != Finding.NO_DATA;
    }

    /** Whether it is undecided, and yet gives a reason to wait. */
    boolean looksWorse() {
        return finding == Finding.LOOKS_WORSE || finding == Finding.UNMATCHED_DEATHS;
    }

    /** Whether nothing but more sessions is needed to decide it. */
    boolean needsMoreSessions() {
        return finding == Finding.LOOKS_WORSE || finding == Finding.UNDECIDED;
    }

    private Finding find() {
        if (classes.isEmpty()) {
            return Finding.NO_DATA;
        }
        if (isWorse(classes, WRONG_FAIL)) {
            return Finding.WORSE;
        }
        if (!worseClasses.isEmpty()) {
            return Finding.WORSE_IN_CLASSES;
        }
        if (evidence.objection(thresholds).isPresent()) {
            return Finding.UNMATCHED_DEATHS;
        }
        Ratio ratio = evidence.ratio(classes, thresholds);
        if (ratio.surelyBelow(1 + thresholds.tolerance(), WRONG_PASS)) {
            return Finding.WITHIN_TOLERANCE;
        }
        if (evidence.isBelowFloor(classes, thresholds)) {
            return Finding.BELOW_FLOOR;
        }
        return ratio.looksAbove(1 + thresholds.tolerance()) ? Finding.LOOKS_WORSE : Finding.UNDECIDED;
    }

    private boolean isWorse(Collection<String> some, double errorRate) {
        Ratio ratio = evidence.ratio(some, thresholds);
        return ratio.looksAbove(1 + thresholds.minEffect())
                && ratio.surelyAbove(1, errorRate)
                && !evidence.isBelowFloor(some, thresholds);
    }

    /** A whole sentence. */
    String reason() {
        String subject = "The candidate's " + name.inWords;
        String tolerance = Words.percent(thresholds.tolerance());
        return switch (finding) {
            case NO_DATA -> "There is no data to compare the " + name.inWords + " on.";
            case WORSE ->
                subject + " is worse: " + describe(classes) + "."
                        + (worseClasses.isEmpty() ? "" : " It is clearly worse on " + Words.list(worseClasses) + ".");
            case WORSE_IN_CLASSES ->
                worseClasses.stream()
                        .map(deviceClass -> "on " + deviceClass + ": " + describe(List.of(deviceClass)))
                        .collect(Collectors.joining("; and ", subject + " is worse, not overall but ", "."));
            case UNMATCHED_DEATHS ->
                subject + " is not clearly worse where both ran, but "
                        + evidence.objection(thresholds).orElseThrow() + ".";
            case WITHIN_TOLERANCE -> subject + " is no more than " + tolerance + " worse: " + describe(classes) + ".";
            case BELOW_FLOOR ->
                subject + " is surely below " + Words.percent(thresholds.floor()) + ": " + describe(classes) + ".";
            case LOOKS_WORSE ->
                subject + " looks over " + tolerance + " worse, though that may be chance: " + describe(classes) + ".";
            case UNDECIDED -> subject + " may be no worse, or over " + tolerance + " worse: " + describe(classes) + ".";
        };
    }

    private String describe(Collection<String> some) {
        Ratio ratio = evidence.ratio(some, thresholds);
        Double estimate = ratio.estimate();
        if (estimate != null) {
            String low = Words.format("%.2f", ratio.low(WRONG_FAIL));
            Double high = ratio.high(WRONG_PASS);
            return Words.format(
                    "%.2f times the baseline's, like for like (%s)",
                    estimate, high == null ? low + " or more" : Words.format("%s to %.2f", low, high));
        }
        Evidence.Reading candidate = evidence.reading(some, Side.CANDIDATE);
        Long deaths = candidate.deaths();
        return deaths == null
                ? "the baseline's is 0"
                : Words.format(
                        "%s of its %,d sessions died so, and none of the baseline's %,d",
                        deaths == 0 ? "none" : Words.format("%,d", deaths),
                        candidate.sessions(),
                        evidence.reading(some, Side.BASELINE).sessions());
    }
}
