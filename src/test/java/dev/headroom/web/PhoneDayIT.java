package dev.headroom.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.Prometheus;
import dev.headroom.testing.TestApp;
import dev.headroom.text.Samples;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import shark.HeapAnalysisSuccess;
import tools.jackson.databind.JsonNode;

/**
 * The SDK's Android layer lives through {@code SimulatedDay} under Robolectric, and posts to the real jar. By that
 * script, on a phone with 8 GB of RAM and a growth limit of 512 MiB:
 *
 * <ul>
 *   <li>The main process runs three times. One run ends in an OOM on Gallery, after eight hours in the freezer. One is
 *       killed while cached. They have 50 minutes in the foreground, with 700 MiB of anonymous memory and 3,000 ms of
 *       blocking GC a minute, and 20 in the background, with 1,600 MiB and 600 ms.
 *   <li>The process {@code sync} runs four times as a service, for 10 minutes, with 300 MiB and 1,200 ms. One run is
 *       killed at work.
 *   <li>A debug build has far worse figures, reports a leaking and a clean analysis, and ends in an OOM.
 * </ul>
 */
@EnabledIfSystemProperty(named = "headroom.test.android", matches = "true", disabledReason = "It needs -Pandroid")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PhoneDayIT {
    private static final Path ANDROID_TEST = Path.of("sdk/android-test");
    private static final double MIB = 1 << 20;

    private Path folder;
    private JarServer server;
    private TestApp app;

    @BeforeAll
    void liveTheDay(@TempDir Path temporary) throws IOException {
        folder = temporary;
        server = new JarServer(folder, Map.of());
        app = server.api().newApp();
        writeAnalyses();
        runTheScript();
        // The last batch has the last five minutes in the foreground, and rollups take batches in order.
        await().untilAsserted(() ->
                assertThat(app.rows("gc-activity?state=foreground", "minutes")).containsExactly("50.0"));
    }

    @AfterAll
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void deathsCountWithoutTheDebugBuild() {
        assertThat(app.rows(
                        "oom-rate?groupBy=process", "process", "sessions", "oomSessions", "killedSessions", "killRate"))
                .containsExactly("main 3 1 0 0.0", "sync 4 0 1 0.25");
        assertThat(app.get("oom-rate").get("debugSessionsLeftOut").asInt()).isEqualTo(1);
        assertThat(app.rows("oom-rate?environment=debug", "sessions", "oomSessions"))
                .containsExactly("1 1");
        assertThat(app.rows("exits?groupBy=process", "process", "reason", "state", "sessions"))
                .containsExactlyInAnyOrder(
                        "main oom foreground 1",
                        "main low_memory cached 1",
                        "sync low_memory service 1",
                        "sync other cached 3");
    }

    @Test
    void theBuildAndTheAttributesReachSessionsThatDiedOrWereKilled() {
        assertThat(app.rows("oom-rate?groupBy=build", "build", "sessions")).containsExactly("84100 7");
        assertThat(app.rows("oom-rate?groupBy=attribute.checkout", "attribute.checkout", "sessions", "oomSessions"))
                .containsExactlyInAnyOrder("A 1 0", "B 1 1", "unknown 5 0");
        assertThat(app.rows("exits?attribute.checkout=A", "reason", "state")).containsExactly("low_memory cached");
    }

    @Test
    void gcActivityIsPerStateAndPerMinuteThatTheAppRan() {
        assertThat(app.rows("gc-activity?groupBy=state", "state", "minutes", "blockingMillisPerMinute"))
                .containsExactlyInAnyOrder("foreground 50.0 3000.0", "background 20.0 600.0", "service 40.0 1200.0");
        // Each process becomes cached three times, which gives one snapshot however long it lasts.
        assertThat(app.rows("heap-utilization?state=cached", "snapshots")).containsExactly("6");
    }

    @Test
    void onlyTheBackgroundIsOverPlaysLimit() {
        assertThat(app.rows("play-limits", "ramTier", "state", "status"))
                .containsExactlyInAnyOrder("8G foreground ok", "8G service ok", "8G background over");
        Map.of("foreground", 700, "service", 300, "background", 1_600).forEach((state, mib) -> {
            JsonNode memory = app.groups("native-memory?state=" + state).get(0);
            assertThat(memory.at("/anonBytes/p90").asDouble() / MIB).isCloseTo(mib, withinPercentage(1));
        });
    }

    @Test
    void aCleanAnalysisHalvesTheShareOfBothLeaks() {
        await().untilAsserted(() ->
                assertThat(app.get("leaks").findValuesAsString("share")).containsExactly("0.5", "0.5"));
    }

    @Test
    void prometheusHasTheSameFigures() throws IOException {
        try (Prometheus prometheus = Prometheus.scraping(folder, app.api(), Api.ADMIN_TOKEN)) {
            assertThat(value(prometheus, "headroom_sessions{window='24h'}")).isEqualTo(7);
            assertThat(value(prometheus, "headroom_oom_ratio{window='24h'}")).isEqualTo(1 / 7.0);
            assertThat(value(prometheus, "headroom_process_kill_ratio{process='sync'}"))
                    .isEqualTo(0.25);
            assertThat(value(prometheus, "headroom_exit_sessions{reason='low_memory', state='cached'}"))
                    .isEqualTo(1);
            assertThat(value(prometheus, "headroom_gc_blocking_time_ratio{window='24h'}"))
                    .isCloseTo((50 * 3_000 + 20 * 600 + 40 * 1_200) / (110 * 60_000.0), withinPercentage(0.01));
            assertThat(value(prometheus, "headroom_play_limit_ratio{state='background'}"))
                    .isCloseTo(1_600 / 1_536.0, withinPercentage(1));
        }
    }

    @Test
    void thePagesHaveTheSameFigures() throws IOException {
        Browser browser = Browser.signedInTo(app.api());

        browser.open(InBrowser.address(app, "overview"));
        assertThat(browser.texts(".class"))
                .singleElement()
                .asString()
                .contains("512M", "7 sessions", "1 of 7", "1.91 s");
        browser.open(InBrowser.address(app, "ooms"));
        assertThat(browser.text())
                .containsPattern("Heap exhausted\\s+Gallery\\s+1")
                .containsPattern("sync\\s+1 of 4\\s+1\\s+4")
                .containsPattern("Low memory\\s+Service\\s+1")
                .containsPattern("Low memory\\s+Cached\\s+1");
        browser.open(InBrowser.address(app, "play-limits"));
        assertThat(browser.text())
                .containsPattern("8G\\s+Foreground\\s+30%\\s+Within\\s+700 MiB")
                .containsPattern("8G\\s+Background\\s+104%\\s+Over")
                .contains("leave out 1 session of debug builds");
        browser.open(InBrowser.address(app, "gc?state=background"));
        assertThat(browser.texts("tbody tr").get(0)).contains("600 ms").endsWith("20");
        browser.open(InBrowser.address(app, "sessions"));
        assertThat(browser.texts("tbody tr"))
                .hasSize(8)
                .filteredOn(row -> row.contains("Killed for memory"))
                .singleElement()
                .asString()
                .contains("sync");
        assertThat(browser.complaints()).isEmpty();
    }

    private void writeAnalyses() throws IOException {
        HeapAnalysisSuccess leaking = Samples.analysis("com.example.Themes", "subscribers", "com.example.Gallery");
        HeapAnalysisSuccess clean = new HeapAnalysisSuccess(
                leaking.getHeapDumpFile(), 1, 1, 1, leaking.getMetadata(), List.of(), List.of(), List.of());
        Files.writeString(folder.resolve("leaking.txt"), leaking.toString());
        Files.writeString(folder.resolve("clean.txt"), clean.toString());
    }

    private void runTheScript() throws IOException {
        String classPath = String.join(
                File.pathSeparator,
                "target/test-classes",
                "target/androidx/monitor/classes.jar",
                "target/androidx/idling/classes.jar",
                Files.readString(ANDROID_TEST.resolve("target/class-path")));
        Process phone = new ProcessBuilder(
                        JarServer.JAVA,
                        "@robolectric.args",
                        "-cp",
                        classPath,
                        "-Dday.url=" + app.api().url(),
                        "-Dday.key=" + app.key(),
                        "-Dday.analyses=" + folder,
                        "org.junit.runner.JUnitCore",
                        "dev.headroom.sdk.SimulatedDay")
                .directory(ANDROID_TEST.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(phone.getInputStream().readAllBytes(), UTF_8);
        assertThat(phone.onExit().join().exitValue()).as(output).isZero();
        assertThat(output).as("the SDK's warnings, of rejected events too").doesNotContain("Headroom: ");
    }

    private static double value(Prometheus prometheus, String expression) {
        JsonNode series = prometheus.query(expression);
        assertThat(series).as(expression).hasSize(1);
        return Double.parseDouble(series.at("/0/value/1").asString());
    }
}
