package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.gate.ReleaseComparison.Compared;
import dev.headroom.gate.ReleaseComparison.DeviceGroup;
import dev.headroom.gate.ReleaseComparison.Ratio;
import dev.headroom.gate.ReleaseComparison.Side;
import dev.headroom.gate.ReleaseComparison.Version;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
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
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Puts a release comparison together. */
@Component
class ReleaseComparisons {
    private static final int VERSIONS_NAMED = 8;

    /** What to compare, and how strictly. */
    record Question(String baseline, String candidate, int settleHours, double tolerance) {}

    private final ComparisonReader trials;
    private final OomRates rates;
    private final MemoryReports memory;
    private final Leaks leaks;

    ReleaseComparisons(ComparisonReader trials, OomRates rates, MemoryReports memory, Leaks leaks) {
        this.trials = trials;
        this.rates = rates;
        this.memory = memory;
        this.leaks = leaks;
    }

    ReleaseComparison compare(Query query, Question asked, Instant now) {
        Window window = query.window();
        Instant cut = settledBefore(window, asked.settleHours(), now);
        Query settled = query.where(Dimension.APP_VERSION, List.of(asked.baseline(), asked.candidate()))
                .during(new Window(window.from(), cut));
        ComparisonReader.Loaded loaded = trials.read(settled, asked.candidate());
        DeathTable trial = loaded.trial();
        var gate = new Gate(trial);
        Map<String, Long> young = sessionsByVersion(query.during(new Window(cut, window.to())));
        PairedCounts compared = gate.overall().total();
        PairedCounts all = trial.total();
        Version baseline = version(asked.baseline(), compared.baseline(), all.baseline(), young);
        Version candidate = version(asked.candidate(), compared.candidate(), all.candidate(), young);
        Gate.Decision decision = all.hasBoth()
                ? gate.decide(asked.tolerance())
                : new Gate.Decision(
                        Verdict.INCONCLUSIVE,
                        whyMissing(all.candidate().sessions() == 0 ? candidate : baseline, query, cut),
                        null);
        List<DeviceGroup> groups = groups(gate, settled, asked);
        return new ReleaseComparison(
                window.from(),
                window.to(),
                cut,
                decision.verdict(),
                decision.reason(),
                Ratio.of(gate.overall()),
                asked.tolerance(),
                decision.moreSessionsNeeded(),
                trial.sharesDays(),
                baseline,
                candidate,
                peakShift(groups),
                groups,
                newLeaks(query, asked),
                notes(loaded, compared));
    }

    /** A whole hour within the window, since the rollups know no less. */
    private static Instant settledBefore(Window window, int settleHours, Instant now) {
        Instant cut = now.minus(settleHours, ChronoUnit.HOURS).truncatedTo(ChronoUnit.HOURS);
        if (settleHours == 0 || cut.isAfter(window.to())) {
            return window.to();
        }
        return cut.isBefore(window.from()) ? window.from() : cut;
    }

    private static Version version(String name, DeathCounts compared, DeathCounts all, Map<String, Long> young) {
        return new Version(
                name, Compared.of(compared), young.getOrDefault(name, 0L), all.sessions() - compared.sessions());
    }

    private Map<String, Long> sessionsByVersion(Query query) {
        Map<String, Long> sessions = new LinkedHashMap<>();
        rates.rates(query.groupedBy(Dimension.APP_VERSION))
                .forEach(group -> sessions.put(
                        group.value(Dimension.APP_VERSION), group.figures().sessions()));
        return sessions;
    }

    /** A version that has not reported yet looks like a misspelt one, so neither is an error, and neither passes. */
    private String whyMissing(Version missing, Query query, Instant cut) {
        if (missing.youngSessions() > 0) {
            return Words.format(
                    "The %,d sessions of version %s are too young to judge: those that started after %s may not have died or reported yet.",
                    missing.youngSessions(), missing.version(), cut);
        }
        List<String> others = sessionsByVersion(query).entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(VERSIONS_NAMED)
                .map(Map.Entry::getKey)
                .toList();
        return "Version " + missing.version() + " has no sessions in this window. "
                + (others.isEmpty() ? "Nor has any other." : "Most are from " + Words.list(others) + ".");
    }

    private List<DeviceGroup> groups(Gate gate, Query settled, Question asked) {
        Map<List<String>, SessionPeak> peaks = new HashMap<>();
        memory.heapUtilization(settled.groupedBy(Dimension.DEVICE_CLASS, Dimension.APP_VERSION)).stream()
                .filter(group -> requireNonNull(group.figures().sessionPeak()).sessions() > 0)
                .forEach(group -> peaks.put(
                        group.key().values(), requireNonNull(group.figures().sessionPeak())));
        List<DeviceGroup> groups = new ArrayList<>();
        gate.classes().forEach((name, ratio) -> {
            SessionPeak before = peaks.get(List.of(name, asked.baseline()));
            SessionPeak after = peaks.get(List.of(name, asked.candidate()));
            groups.add(new DeviceGroup(
                    name,
                    gate.isWorse(name),
                    Ratio.of(ratio),
                    new Side(Compared.of(ratio.total().baseline()), before),
                    new Side(Compared.of(ratio.total().candidate()), after),
                    before == null || after == null ? null : p90(after) - p90(before)));
        });
        return groups;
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

    private List<RankedLeak> newLeaks(Query query, Question asked) {
        return leaks.onlyInCandidate(
                query.where(Dimension.APP_VERSION, List.of(asked.candidate())),
                query.where(Dimension.APP_VERSION, List.of(asked.baseline())));
    }

    private static List<String> notes(ComparisonReader.Loaded loaded, PairedCounts compared) {
        List<String> notes = new ArrayList<>();
        if (compared.hasBoth() && !loaded.trial().sharesDays()) {
            notes.add(
                    "The versions share no day, or hardly any sessions on one, so different days are compared. Whatever else changed between those days counts for or against the candidate.");
        }
        long repeats = compared.baseline().repeatOoms() + compared.candidate().repeatOoms();
        if (repeats > 0) {
            notes.add(Words.format("OOMs left out because their install had already died that day: %,d.", repeats));
        }
        if (loaded.anonymousOoms() > 0) {
            notes.add(Words.format(
                    "OOMs without an install id: %,d. Each counts in full, so a crash loop among them could decide the verdict.",
                    loaded.anonymousOoms()));
        }
        return notes;
    }
}
