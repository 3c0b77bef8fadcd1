package dev.headroom.findings;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.database.Part;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Runs every rule, and ranks what they find. A cause is listed once, however many classes it holds on. */
@Component
class Findings {
    private static final List<Measure> MEASURES =
            List.of(Measure.SESSIONS, Measure.GC_ACTIVITY, Measure.GC_EVENTS, Measure.GC_LOGS);

    private static final Comparator<Finding> BY_WEIGHT = Comparator.comparing(Finding::severity)
            .thenComparing(Comparator.comparingLong(Finding::sessions).reversed())
            .thenComparing(finding -> finding.kind().toString())
            .thenComparing(finding -> GroupKey.sortText(requireNonNullElse(finding.deviceClass(), "")));

    /** Incidents come first, and keep the order that their search gave them. */
    static final Comparator<Finding> RANK =
            (one, other) -> one.kind() == FindingKind.INCIDENT || other.kind() == FindingKind.INCIDENT
                    ? Boolean.compare(other.kind() == FindingKind.INCIDENT, one.kind() == FindingKind.INCIDENT)
                    : BY_WEIGHT.compare(one, other);

    private final Rollups rollups;
    private final List<RuleSet> rules;

    Findings(Rollups rollups, List<RuleSet> rules) {
        this.rollups = rollups;
        this.rules = rules;
    }

    List<Finding> ranked(Query query) {
        List<FleetSlice> classes = rollups
                .read(
                        query,
                        MEASURES,
                        (key, summary) -> new FleetSlice(query, key.value(Dimension.DEVICE_CLASS), summary))
                .stream()
                .map(Group::figures)
                .toList();
        Map<List<String>, Finding> byCause = new LinkedHashMap<>();
        Part.forEach(rules, some -> some.find(query, classes)).stream()
                .flatMap(List::stream)
                .sorted(RANK)
                .forEach(finding -> byCause.merge(finding.cause(), finding, Finding::plus));
        return ScreenRules.pointToCulprit(byCause.values().stream().sorted(RANK).toList());
    }
}
