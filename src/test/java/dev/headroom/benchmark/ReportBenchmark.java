package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import dev.headroom.web.Browser;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Report times on a tenth of the data, on all of it, and during full ingest; and the bytes stored an event. The argument
 * is the number of sessions, a million by default.
 */
public final class ReportBenchmark {

    private static final String SCRAPE = "/metrics/fleet";
    private static final List<String> CALLS = List.of(
            "oom-rate",
            "oom-rate?groupBy=deviceClass,appVersion&MONTH",
            "heap-utilization",
            "heap-utilization?groupBy=deviceClass,appVersion&MONTH",
            "heap-utilization?interval=hour",
            "gc",
            "gc?groupBy=deviceClass,appVersion&MONTH",
            "ooms",
            "leaks",
            "release-comparison?baseline=8.4.0&candidate=8.4.1",
            "findings",
            "incidents",
            "screens",
            "screens?groupBy=appVersion&MONTH",
            "heap-floor",
            "oom-shares",
            SCRAPE,
            "oom-rate?groupBy=manufacturer",
            "oom-rate?groupBy=manufacturer,apiLevel",
            "oom-rate?groupBy=manufacturer,build",
            "oom-rate?groupBy=model",
            "oom-rate?groupBy=model,apiLevel&interval=day",
            "heap-utilization?groupBy=apiLevel,ramTier",
            "gc?groupBy=apiLevel&foreground=true&interval=hour",
            "leaks?apiLevel=31",
            "ooms?MONTH",
            "leaks?MONTH",
            "sessions?oom=true",
            "sessions?minPeak=15");

    private ReportBenchmark() {}

    public static void main(String[] args) throws IOException {
        int sessions = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        try (var scratch = Scratch.create();
                var headroom = new HeadroomTarget(scratch.folder())) {
            TestApp app = headroom.app;
            Browser.shared().open(app.api().url() + "/#token=" + Api.ADMIN_TOKEN);
            Map<String, String> rows = new LinkedHashMap<>();
            try (var loader = new TestServer(headroom.database())) {
                var history = new History(loader, app, sessions);
                history.store(number -> number % 10 == 0, 10);
                long tenth = headroom.storedBytes();
                System.out.printf("Bytes an event, at 10 a batch: %.1f%n", tenth / (10.0 * sessions));
                time(app, rows);
                history.store(number -> number % 10 != 0, 1);
                System.out.printf(
                        "Bytes an event, at 100 a batch: %.1f%n", (headroom.storedBytes() - tenth) / (90.0 * sessions));
            }
            time(app, rows);
            timeRawViews(headroom.database().jdbc());

            var load = Load.mixed(headroom, 10, scratch.folder());
            load.run(10);
            var ingest = CompletableFuture.supplyAsync(() -> load.run(6 * (CALLS.size() + 2)));
            time(app, rows);
            System.out.println(
                    ingest.isDone() ? "Ingest ended before the last report" : "Ingest outlasted the reports");
            System.out.printf(
                    "Ingest meanwhile: %,.0f events a second%n", ingest.join().eventsPerSecond());

            System.out.println("| Call, p95 in ms | A tenth | All | During ingest |\n|---|--:|--:|--:|");
            rows.forEach((call, times) -> System.out.println("| " + call + " |" + times));
        }
    }

    private static void time(TestApp app, Map<String, String> rows) throws IOException {
        String month = "from=" + Instant.now().minus(Duration.ofDays(30)).toEpochMilli();
        for (String call : CALLS) {
            String path = call.equals(SCRAPE) ? call : app.path(call.replace("MONTH", month));
            Timing timing = Timing.of(
                    () -> assertThat(app.api().get(path).status()).as(path).isEqualTo(200));
            rows.merge("`" + call + "`", " %.0f |".formatted(timing.p95()), String::concat);
        }
        Browser browser = Browser.shared();

        Timing page = Timing.of(() -> browser.open(app.api().url() + "/"));
        rows.merge("The overview page", " %.0f |".formatted(page.p95()), String::concat);
    }

    /** The question that {@code heap-utilization} answers by default. */
    private static void timeRawViews(JdbcClient jdbc) {
        long start = System.nanoTime();
        jdbc.sql("""
                select device_class, percentile_disc(array[0.5, 0.9, 0.95, 0.99]) within group (order by utilization)
                from raw_heap_snapshots where received_at > now() - interval '7 days' group by 1""").query(row -> {});
        System.out.printf(
                "percentile_disc over seven days of the raw view: %.0f ms%n", (System.nanoTime() - start) / 1e6);
    }
}
