package dev.headroom.metrics;

import static dev.headroom.query.Dimension.APP_VERSION;
import static dev.headroom.query.Dimension.DEVICE_CLASS;

import dev.headroom.apps.App;
import dev.headroom.ooms.OomArrivals;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.GcReports;
import dev.headroom.reports.MemoryReports;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.rollup.AdmittedValues;
import dev.headroom.rollup.Cap;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Turns one app's reports into gauges. */
@Component
class FleetGauges implements AppGauges {
    private final OomRates oomRates;
    private final OomArrivals arrivals;
    private final MemoryReports memory;
    private final GcReports gc;
    private final LeakGauges leaks;
    private final ProcessGauges processes;
    private final IncidentGauges incidents;
    private final AdmittedValues admitted;
    private final CauseGauges causes;

    FleetGauges(
            OomRates oomRates,
            OomArrivals arrivals,
            MemoryReports memory,
            GcReports gc,
            LeakGauges leaks,
            ProcessGauges processes,
            IncidentGauges incidents,
            AdmittedValues admitted,
            CauseGauges causes) {
        this.oomRates = oomRates;
        this.arrivals = arrivals;
        this.memory = memory;
        this.gc = gc;
        this.leaks = leaks;
        this.processes = processes;
        this.incidents = incidents;
        this.admitted = admitted;
        this.causes = causes;
    }

    @Override
    public void addTo(Scrape all, App app, Instant now) {
        Scrape scrape = all.with("app", app.id());
        Query day = Query.of(app, Window.last(Span.DAY.length, now), DEVICE_CLASS, APP_VERSION);
        Query week = day.during(Window.last(Span.WEEK.length, now));
        List<Group<OomRate>> weekly = oomRates.rates(week);
        List<String> versions =
                LabelValues.versions(sessionsBy(APP_VERSION, oomRates.rates(day)), sessionsBy(APP_VERSION, weekly));

        // A class can have deaths or snapshots this week from sessions that started earlier.
        Map<String, Long> seen = sessionsBy(DEVICE_CLASS, weekly);
        memory.heapUtilization(day.groupedBy(DEVICE_CLASS))
                .forEach(group -> seen.putIfAbsent(group.value(DEVICE_CLASS), 0L));
        Map<Span, Map<String, Long>> arrived = Map.of(
                Span.HOUR, arrivals.since(app, now.minus(Span.HOUR.length)),
                Span.DAY, arrivals.since(app, now.minus(Span.DAY.length)));
        arrived.values().forEach(counts -> counts.keySet().forEach(deviceClass -> seen.putIfAbsent(deviceClass, 0L)));
        List<String> classes = LabelValues.deviceClasses(seen);

        leaks.addDay(scrape.with("window", Span.DAY.label), day, classes, versions);
        leaks.addWeek(scrape.with("window", Span.WEEK.label), week);
        leaks.addAllTime(scrape, app);
        causes.addTo(scrape.with("window", Span.WEEK.label), week);
        processes.addTo(scrape, app, now);
        incidents.addTo(scrape, app, now);
        Set<Cap> full = admitted.full(app, Window.last(Span.HOUR.length, now));
        for (Cap cap : Cap.values()) {
            scrape.with("dimension", cap.toString())
                    .gauge(
                            "cap.full",
                            "1 for a dimension whose rarest values roll up as other today",
                            full.contains(cap) ? 1 : 0);
        }
        if (!classes.isEmpty()) {
            for (Span span : Span.values()) {
                Scrape window = scrape.with("window", span.label);
                Query query = day.during(Window.last(span.length, now)).where(DEVICE_CLASS, classes);
                addReports(window, span, query.groupedBy(DEVICE_CLASS));
                addReports(window, span, query.where(APP_VERSION, versions));
            }
            arrived.forEach((span, counts) -> addArrivals(scrape.with("window", span.label), classes, counts));
        }
    }

    private void addReports(Scrape scrape, Span span, Query query) {
        if (span != Span.HOUR) {
            // Installs cost a query of rows, and a scrape has hundreds of apps to read. So they are by class alone.
            List<Group<OomRate>> rates =
                    query.names(APP_VERSION) ? oomRates.rates(query) : oomRates.ratesWithInstalls(query);
            rates.forEach(group -> ReportGauges.add(scrape.of(group), group.figures()));
        }
        if (span != Span.WEEK) {
            memory.heapUtilization(query).forEach(group -> ReportGauges.add(scrape.of(group), group.figures()));
            gc.activity(query).forEach(group -> ReportGauges.add(scrape.of(group), group.figures()));
            gc.collections(query).forEach(group -> ReportGauges.add(scrape.of(group), group.figures()));
        }
    }

    private static void addArrivals(Scrape scrape, List<String> classes, Map<String, Long> counts) {
        for (String deviceClass : classes) {
            long count = counts.getOrDefault(deviceClass, 0L);
            scrape.with("device_class", deviceClass)
                    .gauge("oom.reports", "Sessions whose fatal OOM arrived in the window", count);
        }
    }

    private static Map<String, Long> sessionsBy(Dimension dimension, List<Group<OomRate>> groups) {
        Map<String, Long> sessions = new HashMap<>();
        groups.forEach(
                group -> sessions.merge(group.value(dimension), group.figures().sessions(), Long::sum));
        return sessions;
    }
}
