package dev.headroom.web;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The pages on states, kills, debug builds and the further filters. */
class ProcessPagesTest extends InBrowser {
    @Test
    void aFirstDebugBuildIsSeenToArriveAndItsChartIsOneClickAway() {
        TestApp app = server.newApp();
        app.store(new TestBatch().set("app.environment", "debug").snapshotMib(100));
        server.rollUp();

        open(app, "overview");
        assertThat(browser.text()).contains("Only debug builds so far: 1 session");
        browser.follow("Show debug builds");

        assertThat(browser.texts(".class h2")).containsExactly("256M");
        assertThat(browser.has("figure.chart")).isTrue();
    }

    @Test
    void killsPlaysLimitsAndAnAttributeShow() {
        TestApp app = server.newApp();
        IntStream.range(0, 40).parallel().forEach(i -> {
            var batch = new TestBatch()
                    .set("app.process", "player")
                    .set("device.apiLevel", 34)
                    .set("device.ramBytes", 3800 * MIB)
                    .set("session.attributes", Map.of("codec", i < 10 ? "new" : "old"))
                    .event("exits", "reason", i < 10 ? 3 : 1, "importance", 125);
            IntStream.range(0, 3)
                    .forEach(n -> batch.event(
                            "heapSnapshots", "usedBytes", MIB, "state", "service", "anonBytes", 1500 * MIB));
            app.store(batch);
        });
        server.rollUp();

        open(app, "play-limits");
        assertThat(browser.texts("tbody tr").get(0)).contains("4G", "Service", "Over", "1 GiB", "120");

        open(app, "ooms");
        assertThat(browser.text())
                .containsPattern("player\\s+25.0%\\s+10\\s+40")
                .containsPattern("Low memory\\s+Service\\s+10");
        browser.choose("dimension", "attribute.codec");
        browser.choose("value", "new");
        assertThat(browser.text()).containsPattern("player\\s+100.0%\\s+10\\s+10");

        browser.follow("Overview");
        assertThat(browser.text()).contains("10 sessions");
        browser.follow("GC");
        assertThat(browser.text()).contains("Readings are not kept by “Attribute codec”");
    }
}
