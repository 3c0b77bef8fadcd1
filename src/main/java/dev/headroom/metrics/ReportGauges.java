package dev.headroom.metrics;

import static java.util.Objects.requireNonNull;

import dev.headroom.reports.GcReports;
import dev.headroom.reports.InstallRate;
import dev.headroom.reports.MemoryReports;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.Percentiles;
import dev.headroom.reports.Utilization;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The names of the reports' figures in Prometheus, in its base units. */
final class ReportGauges {
    private ReportGauges() {}

    static void add(Scrape scrape, OomRate rate) {
        scrape.gauge("sessions", "Sessions started in the window", rate.sessions());
        scrape.gauge("oom.sessions", "Sessions with a fatal OutOfMemoryError", rate.oomSessions());
        scrape.gauge("oom.ratio", "The share of sessions with a fatal OutOfMemoryError", rate.rate());
        scrape.gauge("oom.low.ratio", "The low end of the OOM rate's 95% interval", rate.rateLow());
        scrape.gauge("oom.high.ratio", "The high end of the OOM rate's 95% interval", rate.rateHigh());
        scrape.gauge("killed.sessions", "Sessions that the system ended for memory", rate.killedSessions());
        scrape.gauge("kill.ratio", "The share killed, of the sessions that can report a kill", rate.killRate());
        rate.byKind()
                .forEach((kind, count) -> scrape.with("kind", kind)
                        .gauge("oom.kind.sessions", "Sessions by their first fatal OOM", count));
        InstallRate users = rate.users();
        if (users != null) {
            scrape.gauge("installs", "Distinct installs that started a session in the window", users.installs());
            scrape.gauge(
                    "install.death.ratio",
                    "The share of installs with a fatal OOM or a kill for memory",
                    users.installDeathRate());
            scrape.gauge(
                    "worst.install.ratio",
                    "The share of OOMs and kills that one install holds",
                    users.worstInstallShare());
        }
    }

    static void add(Scrape scrape, MemoryReports.HeapUtilization heap) {
        scrape.gauge("heap.snapshots", "Heap snapshots taken in the window", heap.snapshots());
        MemoryReports.SessionPeak peaks = requireNonNull(heap.sessionPeak());
        scrape.gauge("session.peaks", "Sessions started in the window that have a snapshot", peaks.sessions());
        add(scrape, "heap", "snapshots", heap.utilization());
        add(scrape, "session.peak", "each session's highest snapshot", peaks.utilization());
    }

    static void add(Scrape scrape, GcReports.Activity gc) {
        scrape.gauge(
                "gc.blocking.time.ratio",
                "The share of time in blocking GC",
                divided(gc.blockingMillisPerMinute(), 60_000));
        scrape.gauge("gc.time.ratio", "The share of time in any GC", divided(gc.millisPerMinute(), 60_000));
        scrape.gauge(
                "gc.collections.per.second",
                "Collections a second in a running session",
                divided(gc.collectionsPerMinute(), 60));
        scrape.gauge(
                "allocated.bytes.per.second",
                "Allocation in a running session",
                divided(gc.allocatedBytesPerMinute(), 60));
    }

    static void add(Scrape ofGroup, GcReports.Gc gc) {
        Scrape scrape = ofGroup.with("source", gc.source());
        Percentiles stalls = gc.stallMicros();
        scrape.gauge("gc.collections", "Single collections reported", gc.collections());
        scrape.gauge("gc.long.stalls", "Collections that stalled the app for over 16 ms", gc.longStalls());
        Map.of("50", stalls.p50(), "90", stalls.p90(), "99", stalls.p99())
                .forEach((percentile, micros) -> scrape.with("percentile", percentile)
                        .gauge("gc.stall.seconds", "What a collection cost the app", micros / 1e6));
    }

    private static void add(Scrape scrape, String name, String over, Utilization utilization) {
        BiConsumer<String, @Nullable Double> add = (percentile, value) -> scrape.with("percentile", percentile)
                .gauge(name + ".utilization.ratio", "Heap use as a share of the growth limit, over " + over, value);
        add.accept("50", utilization.p50());
        add.accept("90", utilization.p90());
        add.accept("95", utilization.p95());
        add.accept("99", utilization.p99());
        scrape.gauge(
                name + ".over80.ratio",
                "The share above 80% of the growth limit, over " + over,
                utilization.shareOver80());
    }

    private static @Nullable Double divided(@Nullable Double value, double divisor) {
        return value == null ? null : value / divisor;
    }
}
