package dev.headroom.reports;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Simulated sessions that go to the background, are frozen and are killed, as those of phones do. */
class RealPhonesTest {
    private static final long MINUTE = 60_000;

    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();
    private final long start = System.currentTimeMillis() - 600 * MINUTE;

    @Test
    void aFreezeDilutesNoRateWhetherItsReadingComesAloneOrNot() {
        for (int i = 0; i < 30; i++) {
            TestBatch running = session("s" + i);
            IntStream.rangeClosed(1, 5).forEach(minute -> reading(running, minute, MINUTE, 3000));
            TestBatch thawed = i % 2 == 0 ? running : session("s" + i);
            app.store(reading(thawed, 485, 480 * MINUTE, 0), running);
        }
        server.rollUp();

        JsonNode activity = app.groups("gc-activity").get(0);
        assertThat(activity.get("blockingMillisPerMinute").asDouble()).isEqualTo(3000);
        assertThat(activity.get("minutes").asDouble()).isEqualTo(150);
        assertThat(findings()).contains("blocking_gc");
        assertThat(app.groups("heap-utilization").at("/0/snapshots").asInt()).isEqualTo(180);
    }

    @Test
    void aShortFreezeShowsAgainstThePaceButASlowPaceIsNoFreeze() {
        TestBatch quick = session("quick").version("quick");
        IntStream.range(0, 6).forEach(i -> reading(quick, 1, 10_000, 100));
        TestBatch slow = session("slow").version("slow");
        IntStream.range(0, 3).forEach(i -> reading(slow, 10 * i, 10 * MINUTE, 6000));
        app.store(reading(quick, 3, 2 * MINUTE, 0), slow);
        server.rollUp();

        assertThat(app.groups("gc-activity?groupBy=appVersion").findValuesAsString("blockingMillisPerMinute"))
                .containsExactly("600.0", "600.0");
    }

    @Test
    void eachSnapshotCountsInItsOwnStateAndCachedOnesOnlyOnRequest() {
        app.store(anon(session("s"), "background", 1400, 3));
        app.store(anon(anon(session("s"), "foreground", 700, 2), "cached", 90, 50));
        server.rollUp();

        assertThat(anonMib("foreground=false")).isCloseTo(1400, withinPercentage(1));
        assertThat(anonMib("foreground=true")).isCloseTo(700, withinPercentage(1));
        assertThat(anonMib("state=cached")).isCloseTo(90, withinPercentage(1));
        assertThat(app.groups("native-memory").at("/0/anonBytes/count").asInt()).isEqualTo(5);
        assertThat(app.rows("heap-utilization?groupBy=state", "state", "snapshots"))
                .containsExactly("background 3", "cached 50", "foreground 2");
        assertThat(server.jdbc()
                        .sql("select distinct state || ' ' || foreground from raw_heap_snapshots where app = ?")
                        .param(app.id())
                        .query(String.class)
                        .list())
                .containsExactlyInAnyOrder("background false", "cached false", "foreground true");
        assertThat(app.refused("oom-rate?state=cached", 400)).contains("belongs to a snapshot");
        assertThat(app.refused("gc-activity?build=1", 400)).contains("no dimension build");
    }

    @Test
    void debugBuildsJoinNoFigureUntilTheyAreAskedFor() {
        IntStream.range(0, 80)
                .parallel()
                .forEach(i -> app.store(
                        i % 2 == 0
                                ? session("s" + i).snapshotMib(50)
                                : session("s" + i)
                                        .set("app.environment", i == 1 ? "trial" : "debug")
                                        .snapshotMib(255)
                                        .oom()));
        server.rollUp();

        JsonNode fleet = app.get("oom-rate");
        assertThat(fleet.at("/groups/0/rate").asDouble()).isZero();
        assertThat(fleet.get("debugSessionsLeftOut").asInt()).isEqualTo(40);
        assertThat(app.groups("heap-utilization").at("/0/p99").asDouble()).isLessThan(0.2);
        assertThat(findings()).isEmpty();
        assertThat(app.get("sessions?limit=100").get("sessions")).hasSize(80);
        assertThat(app.fleetMetrics())
                .filteredOn(line -> line.matches("headroom_oom_(ratio|reports)\\{.*"))
                .isNotEmpty()
                .allMatch(line -> line.endsWith(" 0.0"));
        JsonNode debug = app.get("oom-rate?environment=debug");
        assertThat(debug.at("/groups/0/oomSessions").asInt()).isEqualTo(39);
        assertThat(debug.get("debugSessionsLeftOut").asInt()).isZero();
    }

    @Test
    void aKilledServiceIsNamedAmongOrdinaryExits() {
        IntStream.range(0, 200)
                .parallel()
                .forEach(i -> app.store(exit(session("main" + i), i % 2 == 0 ? 3 : 10, 0, 400)));
        server.rollUp();
        assertThat(findings()).isEmpty();

        IntStream.range(0, 80)
                .parallel()
                .forEach(i -> app.store(
                        exit(session("player" + i).set("app.process", "player"), i % 4 == 0 ? 3 : 1, 0, 125),
                        exit(session("sync" + i).set("app.process", "sync"), i % 4 == 0 ? 3 : 1, 0, 300)));
        server.rollUp();

        assertThat(app.rows("exits?process=sync", "reason", "state", "sessions"))
                .containsExactly("exit_self background 60", "low_memory background 20");
        assertThat(app.get("findings").get("findings").valueStream())
                .map(finding -> finding.get("kind").asString() + " "
                        + finding.get("subject").asString())
                .containsExactly("memory_kills player", "background_kills sync");
        assertThat(app.fleetMetrics())
                .anyMatch(line -> line.matches("headroom_process_kill_ratio.*process=\"player\".* 0.25"));
    }

    @Test
    void aDeviceThatHidesItsKillsDilutesNoKillRate() {
        app.store(
                exit(session("killed"), 3, 0, 100),
                exit(session("limited"), 17, 0, 400),
                exit(session("stopped").set("device.reportsLowMemoryKills", true), 2, 9, 100),
                exit(session("crashed").oom(), 4, 0, 100),
                exit(session("hidden").set("device.reportsLowMemoryKills", false), 2, 9, 100),
                session("hiding").set("device.reportsLowMemoryKills", false));
        server.rollUp();

        assertThat(app.rows("oom-rate", "sessions", "killReportingSessions", "killRate", "suspectedKillSessions"))
                .containsExactly("6 4 0.5 1");
        assertThat(app.rows("exits", "reason", "state"))
                .containsExactlyInAnyOrder(
                        "low_memory foreground",
                        "memory_limiter cached",
                        "signaled foreground",
                        "oom foreground",
                        "suspected_kill foreground");
        assertThat(app.rows("exits?state=cached", "reason")).containsExactly("memory_limiter");
    }

    @Test
    void playsLimitsGoByItsOwnTiersStatesAndTables() {
        for (int i = 0; i < 30; i++) {
            // Sold as 6G, but in Play's 4G tier.
            TestBatch small = session("small" + i).version(i < 15 ? "1" : "2").set("device.ramBytes", 4799 * MIB);
            anon(anon(anon(small, "foreground", 700, 8), "background", i < 15 ? 500 : 1400, 8), "cached", 3000, 8);
            app.store(
                    small,
                    anon(
                            anon(session("large" + i).set("device.ramBytes", 4800 * MIB), "foreground", 2100, 4),
                            "service",
                            4000,
                            1),
                    anon(session("tiny" + i).set("device.ramBytes", 3199 * MIB), "foreground", 3000, 4));
        }
        server.rollUp();

        assertThat(app.rows("play-limits", "ramTier", "state", "snapshots", "limitBytes", "status"))
                .containsExactly(
                        "4G background 240 1073741824 over",
                        "4G foreground 240 2147483648 ok",
                        "6G foreground 120 2415919104 near",
                        "6G service 30 1342177280 too_few");
        assertThat(app.rows("play-limits?table=game&ramTier=4G&state=background", "status"))
                .containsExactly("ok");
        assertThat(app.rows("play-limits?groupBy=appVersion&state=background&apiLevel=34", "appVersion", "status"))
                .containsExactly("1 ok", "2 over");
        JsonNode answer = app.get("play-limits");
        assertThat(Duration.between(
                                Instant.parse(answer.get("from").asString()),
                                Instant.parse(answer.get("to").asString()))
                        .toDays())
                .isEqualTo(28);
        assertThat(findings()).contains("play_limit");
        assertThat(app.get("findings?appVersion=1").get("findings")).isEmpty();
        assertThat(app.fleetMetrics())
                .filteredOn(line -> line.startsWith("headroom_play_limit_ratio"))
                .hasSize(3);
    }

    private TestBatch session(String id) {
        return new TestBatch(id).startedAt(start).set("device.apiLevel", 34);
    }

    private TestBatch reading(TestBatch batch, int minute, long elapsed, long blocking) {
        return batch.event(
                "heapSnapshots",
                "at",
                start + minute * MINUTE,
                "usedBytes",
                MIB,
                "foreground",
                true,
                "gcActivity",
                Map.of("elapsedMillis", elapsed, "blockingTimeMillis", blocking));
    }

    private static TestBatch anon(TestBatch batch, String state, long mib, int snapshots) {
        IntStream.range(0, snapshots)
                .forEach(i -> batch.event("heapSnapshots", "usedBytes", MIB, "state", state, "anonBytes", mib * MIB));
        return batch;
    }

    private static TestBatch exit(TestBatch batch, int reason, int status, int importance) {
        return batch.event("exits", "reason", reason, "status", status, "importance", importance);
    }

    private double anonMib(String filter) {
        return app.groups("native-memory?" + filter).at("/0/anonBytes/p90").asDouble() / MIB;
    }

    private List<String> findings() {
        return app.get("findings").findValuesAsString("kind");
    }
}
