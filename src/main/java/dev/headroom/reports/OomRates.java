package dev.headroom.reports;

import dev.headroom.database.Part;
import dev.headroom.ooms.DeadInstalls;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Installs;
import dev.headroom.query.Query;
import dev.headroom.rollup.Figures;
import dev.headroom.rollup.InstallCounts;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** The {@code oom-rate} report. */
@Component
public class OomRates {
    private static final List<Measure> MEASURES = List.of(Measure.SESSIONS);

    private static final Figures<OomRate> FIGURES = (key, summary) -> OomRate.of(summary.of(Measure.SESSIONS));

    private final Rollups rollups;
    private final InstallCounts installCounts;
    private final DeadInstalls deadInstalls;

    OomRates(Rollups rollups, InstallCounts installCounts, DeadInstalls deadInstalls) {
        this.rollups = rollups;
        this.installCounts = installCounts;
        this.deadInstalls = deadInstalls;
    }

    /** From the rollups alone, and so without the figures of installs. */
    public List<Group<OomRate>> rates(Query query) {
        return rollups.read(query, MEASURES, FIGURES);
    }

    public List<Group<OomRate>> ratesWithInstalls(Query query) {
        Part<Map<GroupKey, Installs.Dead>> dying = Part.start(() -> deadInstalls.byGroup(query));
        boolean hasAllRows = rollups.hasAllRows(query);
        List<Group<OomRate>> rates = rollups.read(query, MEASURES, FIGURES, () -> hasAllRows);
        long groups =
                rates.stream().map(group -> group.key().values()).distinct().count();
        Map<GroupKey, Long> installs =
                groups <= InstallCounts.MAX_GROUPS ? installCounts.byGroup(query, hasAllRows) : Map.of();
        Map<GroupKey, Installs.Dead> dead = dying.result();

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
