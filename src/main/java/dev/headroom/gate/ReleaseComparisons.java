package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Part;
import dev.headroom.gate.ReleaseComparison.CheckFigures;
import dev.headroom.gate.ReleaseComparison.CheckResult;
import dev.headroom.gate.ReleaseComparison.ClassCheck;
import dev.headroom.gate.ReleaseComparison.ClassSide;
import dev.headroom.gate.ReleaseComparison.Compared;
import dev.headroom.gate.ReleaseComparison.DeviceGroup;
import dev.headroom.gate.ReleaseComparison.OomRatio;
import dev.headroom.gate.ReleaseComparison.Version;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.Answers;
import dev.headroom.reports.Leaks;
import dev.headroom.reports.MemoryReports;
import dev.headroom.reports.MemoryReports.SessionPeak;
import dev.headroom.reports.OomRates;
import dev.headroom.reports.RankedLeak;
import dev.headroom.reports.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Puts a release comparison together. */
@Component
class ReleaseComparisons {
    private static final int VALUES_NAMED = 8;

    /** All that the answer says of one check. */
    private record Judged(CheckResult overall, Map<String, ClassCheck> byClass) {
        static Judged of(Check check, Set<String> classes, Thresholds thresholds) {
            Map<String, ClassCheck> byClass = new HashMap<>();
            for (String name : classes) {
                CheckFigures figures = CheckFigures.of(check.evidence, List.of(name), thresholds);
                byClass.put(name, new ClassCheck(check.name, check.worseClasses.contains(name), figures));
            }
            CheckFigures overall = CheckFigures.of(check.evidence, check.evidence.deviceClasses(), thresholds);
            return new Judged(new CheckResult(check.name, check.verdict(), check.reason(), overall), byClass);
        }
    }

    private final DeathReader deathReader;
    private final PeakReader peakReader;
    private final OomRates rates;
    private final Answers answers;
    private final MemoryReports memory;
    private final Leaks leaks;
    private final CauseNotes causeNotes;

    ReleaseComparisons(
            DeathReader deathReader,
            PeakReader peakReader,
            OomRates rates,
            Answers answers,
            MemoryReports memory,
            Leaks leaks,
            CauseNotes causeNotes) {
        this.deathReader = deathReader;
        this.peakReader = peakReader;
        this.rates = rates;
        this.answers = answers;
        this.memory = memory;
        this.leaks = leaks;
        this.causeNotes = causeNotes;
    }

    ReleaseComparison compare(Query query, Question asked, Instant now) {
        Window window = query.window();
        Instant cut = settledBefore(window, asked.settleHours(), now);
        Query both = query.where(asked.by(), asked.both());
        Query settled = both.during(new Window(window.from(), cut));
        Query baseline = query.where(asked.by(), List.of(asked.baseline()));
        Query candidate = query.where(asked.by(), List.of(asked.candidate()));
        DeathReader.Deaths deaths = deathReader.read(settled, asked);
        DeathTable ooms = deaths.ooms();
        // Reading the peaks takes longest, so all else is read meanwhile.
        Part<List<RankedLeak>> newLeaks = Part.start(() -> leaks.onlyInCandidate(candidate, baseline));
        Part<Map<List<String>, SessionPeak>> utilization = Part.start(() -> peaksByClassAndSide(settled, asked));
        Part<Map<String, Long>> young =
                Part.start(() -> sessionsBy(asked.by(), both.during(new Window(cut, window.to()))));
        Part<Long> debugSessions = Part.start(() -> answers.debugSessionsLeftOut(both));
        Part<List<String>> causes = Part.start(() -> causeNotes.of(baseline, candidate));
        PeakReader.Peaks peaks = peakReader.read(settled, asked, deaths.sessions(), ooms.sharesDays());

        var gate = new Gate(ooms, deaths.kills(), peaks.heap(), peaks.anon(), asked.thresholds());
        Set<String> classes = ooms.allClasses();
        List<Judged> judged = Part.forEach(gate.checks, check -> Judged.of(check, classes, asked.thresholds()));
        List<CheckResult> checks = judged.stream().map(Judged::overall).toList();
        PairedCounts all = ooms.total(ooms.allClasses());
        Side missing = all.candidate().sessions() == 0 ? Side.CANDIDATE : Side.BASELINE;
        List<DeviceGroup> groups = groups(judged, ooms, utilization.result(), asked);
        List<String> notes = new ArrayList<>(causes.result());
        notes.addAll(ComparisonNotes.of(deaths, peaks, window.from(), debugSessions.result()));
        return new ReleaseComparison(
                window.from(),
                window.to(),
                cut,
                asked.by().label(),
                gate.verdict(),
                all.hasBoth() ? gate.reason() : whyMissing(missing, asked, young.result(), query, cut),
                checks,
                OomRatio.of(checks.get(0).figures()),
                asked.thresholds(),
                gate.moreSessionsNeeded(),
                ooms.sharesDays(),
                version(Side.BASELINE, asked, ooms, young.result()),
                version(Side.CANDIDATE, asked, ooms, young.result()),
                ooms.baselineRateOnCandidateMix(),
                debugSessions.result(),
                peakShift(groups),
                groups,
                newLeaks.result(),
                notes);
    }

    /** A whole hour within the window, since the rollups know no less. */
    static Instant settledBefore(Window window, int settleHours, Instant now) {
        Instant cut = now.minus(settleHours, ChronoUnit.HOURS).truncatedTo(ChronoUnit.HOURS);
        if (settleHours == 0 || cut.isAfter(window.to())) {
            return window.to();
        }
        return cut.isBefore(window.from()) ? window.from() : cut;
    }

    private static Version version(Side side, Question asked, DeathTable ooms, Map<String, Long> youngByValue) {
        DeathCounts compared = ooms.compared(ooms.deviceClasses()).of(side);
        DeathCounts settled = ooms.total(ooms.allClasses()).of(side);
        long young = youngByValue.getOrDefault(asked.value(side), 0L);
        long all = settled.sessions() + settled.repeats() + young;
        return new Version(
                asked.value(side),
                Compared.of(compared),
                all,
                young,
                all - young - compared.sessions() - compared.repeats());
    }

    private Map<String, Long> sessionsBy(Dimension dimension, Query query) {
        Map<String, Long> sessions = new LinkedHashMap<>();
        rates.rates(query.groupedBy(dimension))
                .forEach(group ->
                        sessions.put(group.value(dimension), group.figures().sessions()));
        return sessions;
    }

    /** A release that has not reported yet looks like a misspelt one, so neither is an error, and neither passes. */
    private String whyMissing(Side missing, Question asked, Map<String, Long> young, Query query, Instant cut) {
        String name = asked.inWords(missing);
        if (young.containsKey(asked.value(missing))) {
            return Words.format(
                    "The %,d sessions of %s are too young to judge: those that started after %s may not have died or reported yet.",
                    young.get(asked.value(missing)), name, cut);
        }
        List<String> others = sessionsBy(asked.by(), query).entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(VALUES_NAMED)
                .map(Map.Entry::getKey)
                .toList();
        return Character.toUpperCase(name.charAt(0)) + name.substring(1) + " has no sessions in this window. "
                + (others.isEmpty() ? "Nor has any other." : "Most are from " + Words.list(others) + ".");
    }

    private Map<List<String>, SessionPeak> peaksByClassAndSide(Query settled, Question asked) {
        Map<List<String>, SessionPeak> peaks = new HashMap<>();
        memory.heapUtilization(settled.groupedBy(Dimension.DEVICE_CLASS, asked.by())).stream()
                .filter(group -> requireNonNull(group.figures().sessionPeak()).sessions() > 0)
                .forEach(group -> peaks.put(
                        group.key().values(), requireNonNull(group.figures().sessionPeak())));
        return peaks;
    }

    private static List<DeviceGroup> groups(
            List<Judged> judged, DeathTable ooms, Map<List<String>, SessionPeak> peaks, Question asked) {
        return ooms.allClasses().stream()
                .map(name -> {
                    List<ClassCheck> checks = judged.stream()
                            .map(check -> requireNonNull(check.byClass().get(name)))
                            .toList();
                    PairedCounts compared = ooms.compared(List.of(name));
                    SessionPeak before = peaks.get(List.of(name, asked.baseline()));
                    SessionPeak after = peaks.get(List.of(name, asked.candidate()));
                    return new DeviceGroup(
                            name,
                            checks.stream().anyMatch(ClassCheck::worse),
                            OomRatio.of(checks.get(0).figures()),
                            new ClassSide(Compared.of(compared.baseline()), before),
                            new ClassSide(Compared.of(compared.candidate()), after),
                            before == null || after == null ? null : p90(after) - p90(before),
                            checks);
                })
                .toList();
    }

    private static double p90(SessionPeak peak) {
        return requireNonNull(peak.utilization().p90());
    }

    private static @Nullable Double peakShift(List<DeviceGroup> groups) {
        double sum = 0;
        long sessions = 0;
        for (DeviceGroup group : groups) {
            if (group.peakShift() != null) {
                long weight = requireNonNull(group.candidate().sessionPeak()).sessions();
                sum += weight * group.peakShift();
                sessions += weight;
            }
        }
        return sessions == 0 ? null : sum / sessions;
    }
}
