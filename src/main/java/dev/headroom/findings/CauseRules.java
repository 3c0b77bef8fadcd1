package dev.headroom.findings;

import static java.util.Objects.requireNonNull;

import dev.headroom.causes.Cause;
import dev.headroom.causes.CauseRankings;
import dev.headroom.causes.RankedCause;
import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Query;
import dev.headroom.reports.Words;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** One finding for each of the few worst causes of death. A class has few graphs, so it is of the whole fleet. */
@Component
class CauseRules implements RuleSet {
    private static final int SEARCHED = 20;
    private static final int LISTED = 3;
    private static final int MIN_GRAPHS = 2;

    /** Where memory is spread thinly, the largest retainer is not what filled the heap. */
    private static final double LEAST_OF_HEAP = 0.1;

    private static final double HIGH_SHARE = 0.2;

    private final CauseRankings causes;

    CauseRules(CauseRankings causes) {
        this.causes = causes;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        FleetSlice fleet = FleetSlice.fleet(classes, query);
        return causes.needingAttention(query, SEARCHED).stream()
                .filter(ranked -> ranked.dumps() >= MIN_GRAPHS
                        && requireNonNull(ranked.retainedBytes())
                                >= LEAST_OF_HEAP * requireNonNull(ranked.reachableBytes()))
                .limit(LISTED)
                .map(ranked -> finding(fleet, ranked))
                .toList();
    }

    private static Finding finding(FleetSlice fleet, RankedCause ranked) {
        Cause cause = ranked.cause();
        RankedCause.ImpliedDeaths implied = ranked.implied();
        boolean serious = cause.regressedIn() != null || ranked.share() >= HIGH_SHARE;
        return fleet.finding(
                        FindingKind.OOM_CAUSE,
                        serious ? Severity.HIGH : Severity.MEDIUM,
                        "Heaps fill up through " + cause.name())
                .about(cause.signature())
                .concerns(implied == null ? ranked.dumps() : implied.deaths())
                .summary(
                        "It is to blame in %,d heap graphs of deaths (%s), where it holds %s on average. They come most often from %s and from %s.%s%s",
                        ranked.dumps(),
                        Words.percent(ranked.share()),
                        Words.mib(requireNonNull(ranked.retainedBytes())),
                        commonest(ranked.byVersion()),
                        commonest(ranked.byDeviceClass()),
                        implied == null ? "" : Words.format(" That implies about %,d deaths.", implied.deaths()),
                        cause.regressedIn() == null
                                ? ""
                                : " It was resolved, and came back in " + cause.regressedIn() + ".")
                .evidence("dumps", ranked.dumps())
                .evidence("share", ranked.share())
                .evidence("retainedBytes", ranked.retainedBytes())
                .evidence("deaths", implied == null ? null : implied.deaths())
                .link(fleet.report("oom-causes/" + cause.signature()))
                .remedy(cause.advice());
    }

    private static String commonest(Map<String, Long> graphs) {
        return graphs.keySet().iterator().next();
    }
}
