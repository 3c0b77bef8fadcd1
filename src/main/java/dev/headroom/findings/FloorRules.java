package dev.headroom.findings;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.reports.Words;
import dev.headroom.screens.HeapFloor;
import dev.headroom.screens.HeapFloors;
import java.util.List;
import java.util.Optional;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.springframework.stereotype.Component;

/** A heap whose floor rises with the session's age. */
@Component
class FloorRules implements RuleSet {
    private static final int MIN_SAMPLED = 20;
    private static final double MIN_SHARE = 0.1;
    private static final double CHANCE = 0.001;
    private static final double URGENT_MINUTES = 60;

    private final HeapFloors floors;

    FloorRules(HeapFloors floors) {
        this.floors = floors;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        // A filter on the class would draw another sample, with other numbers.
        String link = FleetSlice.fleet(classes, query).report("heap-floor");
        return floors.byDeviceClass(query).stream()
                .flatMap(group ->
                        rising(
                                FleetSlice.among(classes, query, group.value(Dimension.DEVICE_CLASS)),
                                group.figures(),
                                link)
                                .stream())
                .toList();
    }

    private static Optional<Finding> rising(FleetSlice slice, HeapFloor floor, String link) {
        Double slope = floor.slopeBytesPerMinute();
        Double minutes = floor.minutesToLimit();
        double share = (double) floor.risingSessions() / floor.sampledSessions();
        if (slope == null || minutes == null || floor.sampledSessions() < MIN_SAMPLED || share < MIN_SHARE) {
            return Optional.empty();
        }
        // A heap that only wanders falls as often as it rises.
        var wandering = BinomialDistribution.of(floor.risingSessions() + floor.fallingSessions(), 0.5);
        if (wandering.cumulativeProbability(floor.fallingSessions()) > CHANCE) {
            return Optional.empty();
        }
        return Optional.of(
                slice.finding(
                                FindingKind.RISING_FLOOR,
                                minutes <= URGENT_MINUTES ? Severity.HIGH : Severity.MEDIUM,
                                "The heap's floor rises with session age: a leak is likely")
                        .concerns(Math.round(share * slice.sessions()))
                        .summary(
                                "It rises steadily in %,d of %,d sampled sessions that ran ten minutes or more. The median one gains %s a minute, and would reach the limit after %,.0f minutes of running.",
                                floor.risingSessions(), floor.sampledSessions(), Words.mib(slope), minutes)
                        .evidence("sampledSessions", floor.sampledSessions())
                        .evidence("risingSessions", floor.risingSessions())
                        .evidence("fallingSessions", floor.fallingSessions())
                        .evidence("slopeBytesPerMinute", slope)
                        .evidence("minutesToLimit", minutes)
                        .link(link)
                        .remedy(
                                "Repeat the clearest session's screens with LeakCanary on. If it finds nothing, compare an early and a late heap dump: a list or cache without a bound leaks too."));
    }
}
