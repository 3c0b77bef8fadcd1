package dev.headroom.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.demo.SimulatedTexts;
import dev.headroom.testing.Programs;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void bothEndpointsAreCleanUnderPromtool() throws IOException {
        app.store(busySession().version("a\"b\\c\nd} 1").oom());
        server.rollUp();
        for (String path : List.of("/metrics/fleet", "/actuator/prometheus")) {
            assertThat(Programs.run(app.api().get(path).body(), Programs.find("promtool"), "check", "metrics"))
                    .isEmpty();
        }
    }

    @Test
    void gaugesGiveTheReportsFiguresForABoundedSetOfVersions() {
        IntStream.range(0, 12).forEach(i -> app.store(busySession().version("v" + i)));
        app.store(busySession().version("v7").oom(), busySession().version("v7").oom(), new TestBatch().limitMib(512));
        server.rollUp();

        List<String> lines = fleetLines("headroom_");
        assertThat(lines)
                .contains(
                        "headroom_sessions{device_class='256M',window='7d'} 14.0",
                        "headroom_oom_ratio{device_class='256M',window='24h'} " + 2 / 14.0,
                        "headroom_session_peaks{device_class='256M',window='24h'} 14.0",
                        "headroom_oom_reports{device_class='256M',window='1h'} 2.0",
                        "headroom_oom_reports{device_class='512M',window='1h'} 0.0",
                        "headroom_heap_utilization_ratio{device_class='256M',percentile='90',window='1h'} 0.75",
                        "headroom_version_oom_sessions{app_version='v7',device_class='256M',window='24h'} 2.0");
        assertThat(lines)
                .noneMatch(line -> line.matches("headroom_(heap_utilization|kill)_ratio.*512M.*"))
                .anyMatch(line -> line.matches("headroom_leak_sessions.*256M.* 14.0"))
                .anyMatch(line ->
                        line.matches("headroom_version_leak_sessions.app_version='v7',device_class='256M'.* 3.0"));
        assertThat(lines.stream()
                        .filter(line -> line.startsWith("headroom_version_sessions"))
                        .map(line -> line.split("'", -1)[1])
                        .distinct())
                .hasSize(8);
    }

    @Test
    void aNewLeakIsFlaggedFromOutsideTheTopTenUntilItIsResolvedAndAgainWhenItIsBack() {
        var old = new TestBatch()
                .startedAt(System.currentTimeMillis() - Duration.ofDays(9).toMillis());
        List<TestBatch> batches = List.of(old, new TestBatch(), new TestBatch());
        IntStream.range(0, 11).forEach(i -> batches.forEach(batch -> batch.leak(leakOf("Old" + (char) ('A' + i)))));
        batches.forEach(app::store);
        app.store(new TestBatch().version("2.0").leak(leakOf("Fresh")));
        server.rollUp();

        assertThat(fleetLines("headroom_leak_sessions")).hasSize(2 * 10).noneMatch(line -> line.contains("Fresh"));
        assertThat(fleetLines("headroom_leak_groups"))
                .containsExactlyInAnyOrder(
                        "headroom_leak_groups{state='new',window='7d'} 1.0",
                        "headroom_leak_groups{state='open',window='7d'} 11.0",
                        "headroom_leak_groups{state='regressed',window='7d'} 0.0");
        assertThat(fleetLines("headroom_flagged"))
                .singleElement()
                .asString()
                .contains("'2.0'", "Fresh", "state='new'")
                .endsWith(" 1.0");

        String signature = app.get("leaks").at("/leaks/11/signature").asString();
        app.markLeak(signature, "resolved");
        assertThat(fleetLines("headroom_flagged")).isEmpty();

        app.store(new TestBatch().version("3.0").leak(leakOf("Fresh")));
        server.rollUp();
        assertThat(fleetLines("headroom_flagged"))
                .singleElement()
                .asString()
                .contains("'3.0'", signature, "state='regressed'");
    }

    @Test
    void processMetricsCountEvents() {
        List<String> names = List.of(
                "headroom_events_stored_total",
                "headroom_events_duplicate_total",
                "headroom_events_rejected_total{reason=\"unreadable\"}");
        List<Double> before = names.stream().map(app.api()::processMetric).toList();
        var batch = new TestBatch().snapshotMib(1).snapshotMib(2).event("gcEvents", "line", "?");
        app.post(batch).ok();
        app.post(batch).ok();
        assertThat(IntStream.range(0, 3).mapToObj(i -> app.api().processMetric(names.get(i)) - before.get(i)))
                .containsExactly(2.0, 2.0, 1.0);
        server.rollUp();
        assertThat(app.api().processMetric("headroom_rollup_lag_seconds")).isZero();
    }

    @Test
    void aDatabaseFailureFailsTheScrape() {
        server.jdbc().sql("alter table leak_groups rename to away").update();
        try {
            assertThat(app.api().get("/metrics/fleet").problem(500)).contains("log");
        } finally {
            server.jdbc().sql("alter table away rename to leak_groups").update();
        }
    }

    /** This app alone: the shared server has many. */
    private List<String> fleetLines(String start) {
        var scrape = new Scrape();
        server.bean(FleetGauges.class).addTo(scrape, server.stored(app), Instant.now());
        return String.join("", scrape.lines().values())
                .lines()
                .filter(line -> line.startsWith(start))
                .map(line -> line.replace("app=\"" + app.id() + "\",", "").replace('"', '\''))
                .toList();
    }

    private static String leakOf(String screen) {
        return SimulatedTexts.Bug.CART_SINGLETON.trace(1000).replace("Cart", screen);
    }

    private static TestBatch busySession() {
        return new TestBatch()
                .startedAt(System.currentTimeMillis() - 1000)
                .set("device.apiLevel", 34)
                .event(
                        "heapSnapshots",
                        "usedBytes",
                        192 << 20,
                        "gcActivity",
                        Map.of(
                                "elapsedMillis",
                                1000,
                                "count",
                                1,
                                "timeMillis",
                                9,
                                "blockingTimeMillis",
                                5,
                                "allocatedBytes",
                                7))
                .event("gcEvents", "cause", "Alloc", "pauseMicros", 100)
                .leak(SimulatedTexts.Bug.CART_SINGLETON.trace(1000));
    }
}
