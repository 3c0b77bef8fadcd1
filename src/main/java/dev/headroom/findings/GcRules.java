package dev.headroom.findings;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Query;
import dev.headroom.reports.GcReports;
import dev.headroom.reports.Words;
import dev.headroom.rollup.ActivityCounter;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Tally;
import dev.headroom.telemetry.GcEvent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** What collecting garbage costs the app. */
@Component
class GcRules implements RuleSet {
    private static final double MIN_MINUTES = 60;
    private static final double BLOCKING_MILLIS_PER_MINUTE = 100;
    private static final int MIN_COLLECTIONS = 30;
    private static final double LONG_SHARE = 0.05;
    private static final double PER_SESSION = 0.5;

    /** ART's name. Dalvik's is GC_EXPLICIT, and there the call could help. */
    private static final String EXPLICIT = "Explicit";

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        return classes.stream()
                .filter(slice -> slice.sessions() >= FleetSlice.MIN_SESSIONS)
                .flatMap(slice -> Stream.of(
                        blocking(slice),
                        stalls(slice, GcEvent.Source.EVENT).or(() -> stalls(slice, GcEvent.Source.LOG)),
                        churn(slice),
                        explicit(slice)))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> blocking(FleetSlice slice) {
        Tally activity = slice.summary().of(Measure.GC_ACTIVITY);
        double minutes = ActivityCounter.minutes(activity);
        Double millis = ActivityCounter.BLOCKING_MILLIS.perMinute(activity);
        if (minutes < MIN_MINUTES || millis == null || millis < BLOCKING_MILLIS_PER_MINUTE) {
            return Optional.empty();
        }
        return Optional.of(
                slice.finding(FindingKind.BLOCKING_GC, Severity.MEDIUM, "Threads often wait for the collector")
                        .summary("Blocking collections take %,.0f ms a minute, over %,.0f minutes.", millis, minutes)
                        .evidence("blockingMillisPerMinute", millis)
                        .evidence(
                                "blockingCollectionsPerMinute",
                                ActivityCounter.BLOCKING_COLLECTIONS.perMinute(activity))
                        .evidence("minutes", minutes)
                        .link(slice.report("gc-activity"))
                        .remedy(
                                "A collection blocks when an allocation finds no room. Keep the heap further from its limit, and spread out bursts of large allocations."));
    }

    private static Optional<Finding> stalls(FleetSlice slice, GcEvent.Source source) {
        GcReports.Gc gc = GcReports.Gc.of(source, slice.summary().of(Measure.of(source)));
        if (gc == null || gc.longStalls() < MIN_COLLECTIONS) {
            return Optional.empty();
        }
        double share = (double) gc.longStalls() / gc.collections();
        double perSession = (double) gc.longStalls() / slice.sessions();
        // ART logs only its slow collections, so their share says nothing. Their number does.
        boolean logged = source == GcEvent.Source.LOG;
        if (logged ? perSession < PER_SESSION : share < LONG_SHARE) {
            return Optional.empty();
        }
        return Optional.of(
                slice.finding(FindingKind.LONG_STALLS, Severity.MEDIUM, "Collections stall the app for over a frame")
                        .concerns(Math.min(slice.sessions(), gc.longStalls()))
                        .summary(
                                "%,d of %,d %s stalled the app for over 16 ms. One in a hundred took %s ms or more.",
                                gc.longStalls(),
                                gc.collections(),
                                logged ? "logged collections" : "collections",
                                Words.rounded(gc.stallMicros().p99() / 1000.0))
                        .evidence("longStalls", gc.longStalls())
                        .evidence("collections", gc.collections())
                        .evidence("p99StallMicros", gc.stallMicros().p99())
                        .link(slice.report("gc"))
                        .remedy(
                                "Most long stalls are allocations that wait for a whole collection. Free memory before the heap fills, and keep large allocations off the main thread."));
    }

    private static Optional<Finding> churn(FleetSlice slice) {
        Tally activity = slice.summary().of(Measure.GC_ACTIVITY);
        double minutes = ActivityCounter.minutes(activity);
        Double bytes = ActivityCounter.ALLOCATED_BYTES.perMinute(activity);
        Long limit = slice.limitBytes();
        if (minutes < MIN_MINUTES || bytes == null || limit == null || bytes < limit) {
            return Optional.empty();
        }
        return Optional.of(
                slice.finding(FindingKind.ALLOCATION_CHURN, Severity.LOW, "The app allocates a whole heap every minute")
                        .summary(
                                "It allocates %s a minute, which is the whole limit or more, over %,.0f minutes.",
                                Words.mib(bytes), minutes)
                        .evidence("allocatedBytesPerMinute", bytes)
                        .evidence("collectionsPerMinute", ActivityCounter.COLLECTIONS.perMinute(activity))
                        .evidence("minutes", minutes)
                        .link(slice.report("gc-activity"))
                        .remedy(
                                "Record allocations while scrolling and loading. Reuse buffers, parse from streams, and allocate nothing while drawing or binding."));
    }

    private static Optional<Finding> explicit(FleetSlice slice) {
        // An app may report one collection both ways, so the two counts don't add up.
        Tally events = slice.summary().of(Measure.GC_EVENTS);
        Tally logs = slice.summary().of(Measure.GC_LOGS);
        Tally collections = events.count(EXPLICIT) >= logs.count(EXPLICIT) ? events : logs;
        long calls = collections.count(EXPLICIT);
        double perSession = (double) calls / slice.sessions();
        if (calls < MIN_COLLECTIONS || perSession < PER_SESSION) {
            return Optional.empty();
        }
        return Optional.of(
                slice.finding(FindingKind.EXPLICIT_GC, Severity.LOW, "Something calls System.gc() on ART")
                        .concerns(Math.min(slice.sessions(), calls))
                        .summary("%,d of %,d collections were explicit.", calls, collections.total())
                        .evidence("explicitCollections", calls)
                        .evidence("collections", collections.total())
                        .link(slice.report("gc"))
                        .remedy(
                                "Remove calls to System.gc() and Runtime.gc(), in libraries too. ART collects before it gives up on an allocation, so they prevent no OOM, and each blocks its caller."));
    }
}
