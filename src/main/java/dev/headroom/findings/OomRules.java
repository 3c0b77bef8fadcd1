package dev.headroom.findings;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.reports.OomShares;
import dev.headroom.reports.OomShares.OfKind;
import dev.headroom.reports.OomShares.OnScreen;
import dev.headroom.reports.OomShares.Shares;
import dev.headroom.reports.Words;
import dev.headroom.telemetry.OomKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.springframework.stereotype.Component;

/** What a class's OOMs have in common. Their report counts an install once a day, so a crash loop makes no finding. */
@Component
class OomRules implements RuleSet {
    private static final String REPORT = "oom-shares";
    private static final int MIN_OOMS = 10;
    private static final int MIN_SNAPSHOTS = 100;
    private static final double CHANCE = 0.01;
    private static final double OVER_REPRESENTED = 2;

    private final OomShares report;

    OomRules(OomShares report) {
        this.report = report;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        List<Finding> found = new ArrayList<>();
        for (Group<Shares> group : report.shares(query)) {
            FleetSlice slice = FleetSlice.among(classes, query, group.value(Dimension.DEVICE_CLASS));
            Shares shares = group.figures();
            dominantKind(slice, shares).ifPresent(found::add);
            shares.screens().forEach(screen -> screen(slice, shares, screen).ifPresent(found::add));
        }
        return found;
    }

    private static Optional<Finding> dominantKind(FleetSlice slice, Shares all) {
        OfKind top = all.kinds().get(0);
        OomKind kind = OomKind.of(top.kind());
        if (kind == OomKind.UNKNOWN || top.ooms() < MIN_OOMS || chanceOfAtLeast(top.ooms(), all.ooms(), 0.5) > CHANCE) {
            return Optional.empty();
        }
        OomAdvice advice = OomAdvice.of(kind);
        return Optional.of(
                slice.finding(FindingKind.DOMINANT_OOM_KIND, Severity.HIGH, "Most OOMs come from " + advice.cause())
                        .about(kind.toString())
                        .concerns(top.ooms())
                        .summary(
                                "%,d of %,d fatal OOMs (%s) came from %s, counting an install once a day.",
                                top.ooms(), all.ooms(), Words.percent(top.share()), advice.cause())
                        .evidence("ooms", top.ooms())
                        .evidence("allOoms", all.ooms())
                        .evidence("share", top.share())
                        .link(slice.report(REPORT))
                        .remedy(advice.remedy()));
    }

    private static Optional<Finding> screen(FleetSlice slice, Shares all, OnScreen screen) {
        Double usual = screen.snapshotShare();
        if (usual == null
                || screen.ooms() < MIN_OOMS
                || all.snapshots() < MIN_SNAPSHOTS
                || screen.share() < OVER_REPRESENTED * usual
                || chanceOfAtLeast(screen.ooms(), all.oomsOnScreens(), usual) * all.screensSeen() > CHANCE) {
            return Optional.empty();
        }
        return Optional.of(
                slice.finding(FindingKind.OOM_SCREEN, Severity.HIGH, "OOMs gather on the screen " + screen.screen())
                        .about(screen.screen())
                        .concerns(screen.ooms())
                        .summary(
                                "It has %s of the fatal OOMs that name a screen (%,d of %,d), but %s of the snapshots.",
                                Words.percent(screen.share()), screen.ooms(), all.oomsOnScreens(), Words.percent(usual))
                        .evidence("ooms", screen.ooms())
                        .evidence("allOoms", all.oomsOnScreens())
                        .evidence("share", screen.share())
                        .evidence("snapshotShare", usual)
                        .link(slice.report(REPORT))
                        .remedy(
                                "Take a heap dump on this screen, on a device of this class. Load what it shows in pages and at display size, and release it on leaving."));
    }

    private static double chanceOfAtLeast(long count, long trials, double probability) {
        return BinomialDistribution.of(Math.toIntExact(trials), probability)
                .survivalProbability(Math.toIntExact(count - 1));
    }
}
