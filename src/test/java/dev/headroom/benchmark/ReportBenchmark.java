package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.causes.PlantedHeaps;
import dev.headroom.dumps.TestDumps;
import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import dev.headroom.web.Browser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The time of every report and page, on a tenth of a month's sessions and on all of them.
 *
 * <p>The arguments are the number of sessions and the milliseconds for which each call is timed. By default there are
 * 500,000 sessions, with 200,000 OOMs and 250,000 leaks.
 */
public final class ReportBenchmark {

    private static final Duration MONTH = Duration.ofDays(30);
    private static final String RELEASES = "baseline=8.4.0&candidate=8.4.1";
    private static final String BY_BOTH = "groupBy=deviceClass,appVersion";

    /** Asked over 30 days, and by class or version, which is what the aim of 100 ms is for. */
    private static final List<String> MONTHLY = List.of(
            "oom-rate",
            "oom-rate?" + BY_BOTH,
            "oom-rate?installs=false&" + BY_BOTH,
            "oom-shares",
            "ooms",
            "oom-causes",
            "exits?" + BY_BOTH,
            "heap-utilization?" + BY_BOTH,
            "native-memory?" + BY_BOTH,
            "play-limits?groupBy=appVersion",
            "gc?" + BY_BOTH,
            "gc-activity?" + BY_BOTH,
            "leaks",
            "screens",
            "screens?groupBy=appVersion",
            "heap-floor",
            "heap-composition",
            "releases",
            "release-comparison?" + RELEASES,
            "findings");

    /** Asked over their default windows. */
    private static final List<String> OTHERS = List.of(
            "oom-rate",
            "oom-rate?groupBy=attribute.checkout",
            "oom-rate?groupBy=manufacturer,build",
            "oom-rate?groupBy=model,apiLevel&interval=day",
            "heap-utilization?interval=hour",
            "heap-utilization?groupBy=apiLevel,ramTier",
            "gc?groupBy=apiLevel&foreground=true&interval=hour",
            "leaks?apiLevel=31",
            "release-comparison?" + RELEASES,
            "findings",
            "heap-tree",
            "heap-comparison?" + RELEASES,
            "heap-dumps",
            "sessions?oom=true",
            "sessions?minPeak=15",
            "attributes",
            "unmapped-builds",
            "discards",
            "audit-log");

    private static final List<String> PAGES =
            List.of("overview", "ooms", "screens", "gc", "play-limits", "leaks", "releases", "sessions", "heap-dumps");

    private final TestApp app;
    private final Duration timeACall;
    private final Map<String, String> rows = new LinkedHashMap<>();
    private final AtomicInteger searches = new AtomicInteger();
    private final PlantedHeaps heaps = new PlantedHeaps();

    private ReportBenchmark(TestApp app, Duration timeACall) {
        this.app = app;
        this.timeACall = timeACall;
    }

    public static void main(String[] args) throws IOException {
        int sessions = args.length > 0 ? Integer.parseInt(args[0]) : 500_000;
        Duration timeACall = Duration.ofMillis(args.length > 1 ? Long.parseLong(args[1]) : 500);
        try (var scratch = Scratch.create();
                var headroom = new HeadroomTarget(scratch.folder())) {
            new ReportBenchmark(headroom.app, timeACall).run(headroom, sessions);
        }
    }

    private void run(HeadroomTarget headroom, int sessions) throws IOException {
        Browser.shared().open(app.api().url() + "/#token=" + Api.ADMIN_TOKEN);
        try (var loader = new TestServer(headroom.database(), "headroom.dumps.workers=0")) {
            var history = new History(loader, app, sessions, MONTH.minusHours(1));
            uploadGraphs(1);
            history.store(number -> number % 10 == 0);
            warmUp();
            timeAll(headroom);
            uploadGraphs(4);
            history.store(number -> number % 10 != 0);
        }
        timeAll(headroom);
        System.out.println("| Call, p95 in ms | A tenth | All |\n|---|--:|--:|");
        rows.forEach((call, times) -> System.out.println("| " + call + " |" + times));
    }

    /** For each of two releases, so many graphs of a healthy heap and of a death. */
    private void uploadGraphs(int pairs) {
        for (String version : List.of("8.4.0", "8.4.1")) {
            String source = "growthLimitBytes=268435456&appVersion=" + version;
            for (int i = 0; i < pairs; i++) {
                TestDumps.upload(app, source, heaps.healthy());
                TestDumps.upload(
                        app,
                        source + "&trigger=oom",
                        heaps.filledBy(i % 2 == 0 ? PlantedHeaps.EVENTS : PlantedHeaps.PAGES));
            }
        }
    }

    /** A service that is still compiling would be slow on the tenth, and so hide how its times grow. */
    private void warmUp() {
        Instant end = Instant.now().plus(timeACall.multipliedBy(2L * MONTHLY.size()));
        while (Instant.now().isBefore(end)) {
            MONTHLY.forEach(call -> get(overMonth(call)));
        }
    }

    private void timeAll(HeadroomTarget headroom) throws IOException {
        await().atMost(Duration.ofMinutes(5))
                .until(() -> app.get("heap-dumps").findValuesAsString("status").stream()
                        .noneMatch(List.of("queued", "analysing")::contains));
        headroom.database().jdbc().sql("vacuum analyze").update();

        MONTHLY.forEach(call -> time("`" + call + "`, 30 days", () -> get(overMonth(call))));
        OTHERS.forEach(call -> time("`" + call + "`", () -> get(app.path(call))));
        String leak = app.get("leaks").findValuesAsString("signature").get(0);
        time("`leaks/SIGNATURE`", () -> get(app.path("leaks/" + leak)));
        time("`incidents`, a new search", this::searchForIncidents);
        time("`/metrics/fleet`", () -> get("/metrics/fleet"));
        time("The `gate` command", this::runGate);
        Browser browser = Browser.shared();
        for (String page : PAGES) {
            time("The page `" + page + "`", () -> browser.open(app.api().url() + "/#/apps/" + app.id() + "/" + page));
        }
    }

    private void time(String label, Runnable call) {
        rows.merge(label, " %.0f |".formatted(Timing.of(call, timeACall).p95()), String::concat);
    }

    private String overMonth(String call) {
        return app.path(call + (call.contains("?") ? "&" : "?") + "from="
                + Instant.now().minus(MONTH).toEpochMilli());
    }

    private void get(String path) {
        assertThat(app.api().get(path).status()).as(path).isEqualTo(200);
    }

    /** The same question would get the last answer again, so each also allows an environment that no session has. */
    private void searchForIncidents() {
        get(app.path("incidents?environment=production&environment=unused" + searches.incrementAndGet()));
    }

    private void runGate() {
        var command = new ProcessBuilder(JarServer.JAVA, "-jar", JarServer.JAR.toString(), "gate")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.command().addAll(List.of("--url", app.api().url(), "--app", app.id()));
        command.command().addAll(List.of("--baseline", "8.4.0", "--candidate", "8.4.1"));
        command.environment().put("HEADROOM_TOKEN", Api.ADMIN_TOKEN);
        try {
            // Those of a pass, a fail and an inconclusive verdict.
            assertThat(command.start().onExit().join().exitValue()).isIn(0, 3, 6);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
