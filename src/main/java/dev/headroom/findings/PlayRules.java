package dev.headroom.findings;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Query;
import dev.headroom.reports.PlayLimits;
import dev.headroom.reports.PlayLimits.Standing;
import dev.headroom.reports.PlayLimits.Status;
import dev.headroom.reports.Words;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.telemetry.ProcessState;
import java.util.List;
import org.springframework.stereotype.Component;

/** Anonymous memory that is near or over one of Google Play's limits. */
@Component
class PlayRules implements RuleSet {
    private final PlayLimits limits;

    PlayRules(PlayLimits limits) {
        this.limits = limits;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        FleetSlice fleet = FleetSlice.fleet(classes, query);
        if (fleet.sessions() < FleetSlice.MIN_SESSIONS || !Rollups.has(Measure.ANON, query)) {
            return List.of();
        }
        List<Standing> close = limits.nearOrOver(query);
        if (close.isEmpty()) {
            return List.of();
        }
        Standing worst = close.get(0);
        boolean over = worst.status() == Status.OVER;
        List<String> others = close.stream().skip(1).map(PlayRules::name).toList();
        return List.of(
                fleet.finding(
                                FindingKind.PLAY_LIMIT,
                                over ? Severity.HIGH : Severity.MEDIUM,
                                "Memory is " + (over ? "over" : "near") + " Google Play's limit")
                        .summary(
                                "By this estimate, the p90 of anonymous memory on %s is %s, against a limit of %s.%s",
                                name(worst),
                                Words.mib(worst.p90Bytes()),
                                Words.mib(worst.limitBytes()),
                                others.isEmpty() ? "" : " It is also near or over on " + Words.list(others) + ".")
                        .evidence("p90Bytes", worst.p90Bytes())
                        .evidence("limitBytes", worst.limitBytes())
                        .evidence("snapshots", worst.snapshots())
                        .link(fleet.report("play-limits"))
                        .remedy(
                                worst.state() == ProcessState.FOREGROUND
                                        ? "Find the version in which it rose. Anonymous memory is the Java heap and native allocations together, and most of the native part is usually bitmaps."
                                        : "Play allows much less out of sight. Release bitmaps, players and caches when onTrimMemory says that the UI is hidden."));
    }

    private static String name(Standing standing) {
        return standing.ramTier() + " devices in the " + standing.state() + " state";
    }
}
