package dev.headroom.metrics;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.reports.GcReports;
import dev.headroom.reports.Leak;
import dev.headroom.reports.Leaks;
import dev.headroom.reports.MemoryReports;
import dev.headroom.reports.OomArrivals;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.reports.Percentiles;
import dev.headroom.reports.Utilization;
import dev.headroom.rollup.Dimension;
import dev.headroom.rollup.Group;
import dev.headroom.rollup.Query;
import dev.headroom.rollup.Window;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns one app's reports into gauges. The figures per version have names of their own, so that no sum doubles. */
@Component
class FleetGauges {
    private static final int VERSIONS = 5;
    private static final int LEAKS = 10;
    /** Rare odd limits would each add a full set of series. */
    private static final int DEVICE_CLASSES = 16;

    private enum Span {
        HOUR("1h", 1),
        DAY("24h", 24),
        WEEK("7d", 7 * 24);

        final String label;
        final Duration length;

        Span(String label, int hours) {
            this.label = label;
            length = Duration.ofHours(hours);
        }
    }

    private final OomRates oomRates;
    private final OomArrivals arrivals;
    private final MemoryReports memory;
    private final GcReports gc;
    private final Leaks leaks;

    FleetGauges(OomRates oomRates, OomArrivals arrivals, MemoryReports memory, GcReports gc, Leaks leaks) {
        this.oomRates = oomRates;
        this.arrivals = arrivals;
        this.memory = memory;
        this.gc = gc;
        this.leaks = leaks;
    }

    void addTo(Scrape scrape, App app, Instant now) {
        Query week = Query.of(app, Window.last(Span.WEEK.length, now));
        Map<String, Long> weekly = sessionsBy(Dimension.DEVICE_CLASS, week);
        // A class can have deaths or snapshots this week from sessions that started earlier.
        Query day = week.during(Window.last(Span.DAY.length, now)).groupedBy(Dimension.DEVICE_CLASS);
        memory.heapUtilization(day).forEach(group -> weekly.putIfAbsent(group.value(Dimension.DEVICE_CLASS), 0L));
        Map<Span, Map<String, Long>> arrived = new EnumMap<>(Span.class);
        for (Span span : List.of(Span.HOUR, Span.DAY)) {
            Map<String, Long> counts = arrivals.since(app, now.minus(span.length));
            counts.keySet().forEach(deviceClass -> weekly.putIfAbsent(deviceClass, 0L));
            arrived.put(span, counts);
        }
        List<String> classes = busiest(weekly, DEVICE_CLASSES);
        List<String> versions = busiest(sessionsBy(Dimension.APP_VERSION, day), VERSIONS);
        for (Span span : Span.values()) {
            Tags labels = Tags.of("app", app.id(), "window", span.label);
            Query byClass = Query.of(app, Window.last(span.length, now), Dimension.DEVICE_CLASS)
                    .where(Dimension.DEVICE_CLASS, classes);
            Query byVersion = byClass.groupedBy(Dimension.DEVICE_CLASS, Dimension.APP_VERSION)
                    .where(Dimension.APP_VERSION, versions);
            if (span != Span.HOUR) {
                addRates(scrape, "", labels, byClass);
                addRates(scrape, "version.", labels, byVersion);
                addLeaks(scrape, labels, byClass);
            }
            if (span != Span.WEEK) {
                addMemoryAndGc(scrape, "", labels, byClass);
                addMemoryAndGc(scrape, "version.", labels, byVersion);
                for (String deviceClass : classes) {
                    scrape.gauge(
                            "oom.reports",
                            "Sessions whose fatal OOM arrived in the window",
                            labels.and("device_class", deviceClass),
                            requireNonNull(arrived.get(span)).getOrDefault(deviceClass, 0L));
                }
            }
        }
    }

    private void addRates(Scrape scrape, String prefix, Tags shared, Query query) {
        for (Group<OomRate> group : oomRates.rates(query)) {
            Tags labels = labels(shared, group);
            OomRate rate = group.figures();
            scrape.gauge(prefix + "sessions", "Sessions started in the window", labels, rate.sessions());
            scrape.gauge(prefix + "oom.sessions", "Sessions with a fatal OutOfMemoryError", labels, rate.oomSessions());
            scrape.gauge(
                    prefix + "oom.ratio", "The share of sessions with a fatal OutOfMemoryError", labels, rate.rate());
            scrape.gauge(
                    prefix + "oom.low.ratio", "The low end of the OOM rate's 95% interval", labels, rate.rateLow());
            scrape.gauge(
                    prefix + "oom.high.ratio", "The high end of the OOM rate's 95% interval", labels, rate.rateHigh());
            scrape.gauge(
                    prefix + "killed.sessions",
                    "Sessions that the system ended for memory",
                    labels,
                    rate.killedSessions());
            scrape.gauge(
                    prefix + "kill.ratio",
                    "The share killed, of the sessions that can report a kill",
                    labels,
                    rate.killRate());
            rate.byKind()
                    .forEach((kind, count) -> scrape.gauge(
                            prefix + "oom.kind.sessions",
                            "Sessions by their first fatal OOM",
                            labels.and("kind", kind),
                            count));
        }
    }

    private void addMemoryAndGc(Scrape scrape, String prefix, Tags shared, Query query) {
        for (Group<MemoryReports.HeapUtilization> group : memory.heapUtilization(query)) {
            Tags labels = labels(shared, group);
            scrape.gauge(
                    prefix + "heap.snapshots",
                    "Heap snapshots taken in the window",
                    labels,
                    group.figures().snapshots());
            addUtilization(
                    scrape,
                    prefix + "heap",
                    "snapshots",
                    labels,
                    group.figures().utilization());
            addUtilization(
                    scrape,
                    prefix + "session.peak",
                    "each session's highest snapshot",
                    labels,
                    group.figures().sessionPeak().utilization());
        }
        for (Group<GcReports.Activity> group : gc.activity(query)) {
            Tags labels = labels(shared, group);
            GcReports.Activity activity = group.figures();
            scrape.gauge(
                    prefix + "gc.blocking.time.ratio",
                    "The share of time in blocking GC",
                    labels,
                    divided(activity.blockingMillisPerMinute(), 60_000));
            scrape.gauge(
                    prefix + "gc.time.ratio",
                    "The share of time in any GC",
                    labels,
                    divided(activity.millisPerMinute(), 60_000));
            scrape.gauge(
                    prefix + "gc.collections.per.second",
                    "Collections a second in a running session",
                    labels,
                    divided(activity.collectionsPerMinute(), 60));
            scrape.gauge(
                    prefix + "allocated.bytes.per.second",
                    "Allocation in a running session",
                    labels,
                    divided(activity.allocatedBytesPerMinute(), 60));
        }
        for (Group<GcReports.Gc> group : gc.collections(query)) {
            Tags labels = labels(shared, group).and("source", group.figures().source());
            Percentiles stalls = group.figures().stallMicros();
            scrape.gauge(
                    prefix + "gc.collections",
                    "Single collections reported",
                    labels,
                    group.figures().collections());
            scrape.gauge(
                    prefix + "gc.long.stalls",
                    "Collections that stalled the app for over 16 ms",
                    labels,
                    group.figures().longStalls());
            Map.of("50", stalls.p50(), "90", stalls.p90(), "99", stalls.p99())
                    .forEach((percentile, micros) -> scrape.gauge(
                            prefix + "gc.stall.seconds",
                            "What a collection cost the app",
                            labels.and("percentile", percentile),
                            micros / 1e6));
        }
    }

    private static void addUtilization(Scrape scrape, String name, String over, Tags labels, Utilization utilization) {
        BiConsumer<String, @Nullable Double> add = (percentile, value) -> scrape.gauge(
                name + ".utilization.ratio",
                "Heap use as a share of the growth limit, over " + over,
                labels.and("percentile", percentile),
                value);
        add.accept("50", utilization.p50());
        add.accept("90", utilization.p90());
        add.accept("95", utilization.p95());
        add.accept("99", utilization.p99());
        scrape.gauge(
                name + ".over80.ratio",
                "The share above 80% of the growth limit, over " + over,
                labels,
                utilization.shareOver80());
    }

    private void addLeaks(Scrape scrape, Tags shared, Query query) {
        for (Leak leak : leaks.ranking(query, LEAKS).leaks().stream()
                .filter(it -> it.status().needsAttention())
                .toList()) {
            Tags labels = shared.and(
                    "signature", leak.signature(), "leaking_class", leak.leakingClass(), "pattern", leak.pattern());
            leak.byDeviceClass()
                    .forEach((deviceClass, sessions) -> scrape.gauge(
                            "leak.sessions",
                            "Sessions that reported one of the worst leaks",
                            labels.and("device_class", deviceClass),
                            sessions));
            scrape.gauge(
                    "leak.retained.bytes",
                    "What one of the worst leaks retains, on average",
                    labels,
                    leak.retainedBytes());
        }
    }

    private Map<String, Long> sessionsBy(Dimension dimension, Query query) {
        Map<String, Long> sessions = new TreeMap<>();
        oomRates.rates(query.groupedBy(dimension))
                .forEach(group ->
                        sessions.put(group.value(dimension), group.figures().sessions()));
        return sessions;
    }

    private static List<String> busiest(Map<String, Long> sessions, int most) {
        return sessions.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(most)
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Tags labels(Tags shared, Group<?> group) {
        Tags labels = shared.and("device_class", group.value(Dimension.DEVICE_CLASS));
        return group.key().dimensions().contains(Dimension.APP_VERSION)
                ? labels.and("app_version", group.value(Dimension.APP_VERSION))
                : labels;
    }

    private static @Nullable Double divided(@Nullable Double value, double divisor) {
        return value == null ? null : value / divisor;
    }
}
