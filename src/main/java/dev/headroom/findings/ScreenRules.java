package dev.headroom.findings;

import static java.util.Objects.requireNonNull;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.releases.VersionOrder;
import dev.headroom.reports.OomRates;
import dev.headroom.reports.Words;
import dev.headroom.screens.Screen;
import dev.headroom.screens.Screens;
import dev.headroom.telemetry.DeviceClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** Screens that keep memory on every visit. That is a fault of the code, so all device classes are judged together. */
@Component
@Order(0) // The slowest, so it starts first.
class ScreenRules implements RuleSet {
    private static final Set<FindingKind> SYMPTOMS = Set.of(FindingKind.OOM_SCREEN, FindingKind.RISING_FLOOR);

    private static final long MUCH = 4 * DeviceClass.MIB;

    /** A version with less of the sessions than this could hide a leak of its own in the fleet's sample. */
    private static final double EARLY_ROLLOUT = 1.0 / 3;

    private final Screens screens;
    private final OomRates rates;

    ScreenRules(Screens screens, OomRates rates) {
        this.screens = screens;
        this.rates = rates;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        FleetSlice fleet = FleetSlice.fleet(classes, query);
        if (fleet.sessions() < FleetSlice.MIN_SESSIONS) {
            return List.of();
        }
        List<Finding> found = new ArrayList<>(keepers(fleet, ""));
        versionInEarlyRollout(fleet).ifPresent(version -> {
            for (Finding finding : keepers(fleet.where(Dimension.APP_VERSION, version), " in " + version)) {
                if (found.stream().noneMatch(finding::hasCauseOf)) {
                    found.add(finding);
                }
            }
        });
        return found;
    }

    /**
     * The screen on which the heap runs out is often only the last straw, and a floor that rises may rise on one
     * screen. So those findings name the first screen that keeps much heap, and it is listed before them.
     */
    static List<Finding> pointToCulprit(List<Finding> ranked) {
        Finding keeper = ranked.stream()
                .filter(finding -> finding.kind() == FindingKind.SCREEN_KEEPS_MEMORY
                        && finding.severity() == Severity.HIGH
                        && finding.evidence().containsKey("keptBytesPerVisit"))
                .findFirst()
                .orElse(null);
        if (keeper == null) {
            return ranked;
        }
        var culprit = new Finding.Culprit(requireNonNull(keeper.subject()), keeper.link());
        String sentence = "The likely cause is the screen " + culprit.screen() + ", which keeps memory on every visit.";
        Set<Finding> ordered = new LinkedHashSet<>();
        for (Finding finding : ranked) {
            boolean symptom = SYMPTOMS.contains(finding.kind());
            if (symptom) {
                ordered.add(keeper);
            }
            ordered.add(symptom ? finding.explainedBy(culprit, sentence) : finding);
        }
        return List.copyOf(ordered);
    }

    private Optional<String> versionInEarlyRollout(FleetSlice fleet) {
        return rates.rates(fleet.query().groupedBy(Dimension.APP_VERSION)).stream()
                .filter(version -> version.figures().sessions() >= FleetSlice.MIN_SESSIONS)
                .max(Comparator.comparing(version -> version.value(Dimension.APP_VERSION), VersionOrder.OLDEST_FIRST))
                .filter(newest -> newest.figures().sessions() < EARLY_ROLLOUT * fleet.sessions())
                .map(newest -> newest.value(Dimension.APP_VERSION));
    }

    private List<Finding> keepers(FleetSlice slice, String inVersion) {
        return screens.ranking(slice.query().groupedBy()).screens().stream()
                .map(Group::figures)
                .filter(screen -> screen.keeps().onEveryVisit())
                .map(screen -> finding(slice, screen, inVersion))
                .toList();
    }

    private static Finding finding(FleetSlice slice, Screen screen, String inVersion) {
        boolean inHeap = screen.keeps() == Screen.Keeps.HEAP;
        long kept = screen.keptBytes();
        long low = requireNonNull(inHeap ? screen.keptBytesLow() : screen.keptAnonBytesLow());
        long high = requireNonNull(inHeap ? screen.keptBytesHigh() : screen.keptAnonBytesHigh());
        String name = inHeap ? "keptBytes" : "keptAnonBytes";
        return slice.finding(
                        FindingKind.SCREEN_KEEPS_MEMORY,
                        kept >= MUCH ? Severity.HIGH : Severity.MEDIUM,
                        "The screen " + screen.screen() + " keeps memory on every visit" + inVersion)
                .about(screen.screen())
                .concerns(screen.sessions())
                .summary(
                        "Each visit leaves %s of %s behind (95%% interval: %s to %s), over %,d visits. %,d sessions died on it, and %,d on a later screen.",
                        Words.mib(kept),
                        inHeap ? "heap" : "anonymous memory",
                        Words.mib(low),
                        Words.mib(high),
                        screen.visits(),
                        screen.deathsOn(),
                        screen.deathsAfter())
                .evidence(name + "PerVisit", kept)
                .evidence(name + "Low", low)
                .evidence(name + "High", high)
                .evidence("visits", screen.visits())
                .evidence("deathsOn", screen.deathsOn())
                .evidence("deathsAfter", screen.deathsAfter())
                .link(slice.report("screens"))
                .remedy(
                        inHeap
                                ? "Open and close it a few times with LeakCanary on. If that finds nothing, compare a heap dump from before the visits with one from after: a list or cache without a bound keeps memory too."
                                : "The Java heap does not account for it. Look for bitmaps, players, WebViews and native objects that the screen makes and never releases.");
    }
}
