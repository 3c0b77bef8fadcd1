package dev.headroom.reports;

import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Installs;
import dev.headroom.query.Query;
import dev.headroom.rollup.InstallCounts;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.telemetry.Session;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** The {@code oom-rate} report. */
@Component
public class OomRates {
    private static final List<Measure> MEASURES = List.of(Measure.SESSIONS);

    private final Rollups rollups;
    private final InstallCounts installCounts;

    OomRates(Rollups rollups, InstallCounts installCounts) {
        this.rollups = rollups;
        this.installCounts = installCounts;
    }

    /** From the rollups alone, and so without the figures of installs. */
    public List<Group<OomRate>> rates(Query query) {
        return rollups.read(query, MEASURES, (key, summary) -> OomRate.of(summary.of(Measure.SESSIONS)));
    }

    /** How many sessions of debug builds a query leaves out. A snapshot's state says nothing of its session. */
    public long debugSessionsLeftOut(Query query) {
        if (!query.leavesOutDebugBuilds()) {
            return 0;
        }
        Query debug = query.groupedBy()
                .every(null)
                .without(Dimension.STATE)
                .without(Dimension.PLAY_TIER)
                .where(Dimension.ENVIRONMENT, Session.DEBUG_ENVIRONMENTS);
        return rates(debug).stream()
                .mapToLong(group -> group.figures().sessions())
                .sum();
    }

    public List<Group<OomRate>> ratesWithInstalls(Query query) {
        List<Group<OomRate>> rates = rates(query);
        long groups =
                rates.stream().map(group -> group.key().values()).distinct().count();
        Map<GroupKey, Long> installs = groups <= InstallCounts.MAX_GROUPS ? installCounts.byGroup(query) : Map.of();
        Map<GroupKey, Installs.Dead> dead = Installs.deadByGroup(rollups.sessionRows(query));
        boolean hasAllRows = rollups.hasAllRows(query);
        return rates.stream()
                .map(group -> new Group<>(
                        group.key(),
                        group.figures()
                                .with(InstallRate.of(
                                        group.figures(),
                                        installs.get(group.key()),
                                        dead.getOrDefault(group.key(), Installs.Dead.NONE),
                                        hasAllRows))))
                .toList();
    }
}
