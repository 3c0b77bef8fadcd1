package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/**
 * A simulated fleet with one real problem and two decoys. On the model Steady, 10 of 100 installs die. The model Rare
 * has one session, which dies, in a class of its own. And one phone of the model Looper dies 30 times in the next hour.
 * Eight more models have a session that survives.
 */
class ThinDataTest extends InBrowser {
    private static final long HOUR = Duration.ofHours(1).toMillis();

    private static TestApp app;

    @Test
    void oneDeathIsShownAsThatAndSetsNoAxis() {
        open(app(), "ooms");

        assertThat(browser.texts(".class").get(1)).contains("320M", "1 of 1 died");
        assertThat(browser.text()).doesNotContain("100.0%", "on 0 installs");
        assertThat(browser.find(".class .chart").getDomAttribute("aria-label")).contains("from 0 to 20.2%");

        browser.follow("Overview");
        assertThat(browser.texts(".class").get(1))
                .contains("1 of 1", "Too few sessions for a rate", "From only 1 reading")
                .doesNotContain("100");
    }

    @Test
    void aLoopingPhoneDiesOnceInTheChartAndIsNamedBesideTheTotal() {
        open(app(), "ooms");

        assertThat(browser.texts(".tiles").get(0))
                .contains(
                        "OOM rate, all classes",
                        "29.5%",
                        "41 died, 29 in crash loops. Without those 10.9%",
                        "of 139 sessions");
        browser.find(".class .chart").sendKeys(Keys.HOME, Keys.RIGHT);
        assertThat(browser.texts(".class .readout").get(0)).endsWith("01:00: 1 of 1 died, and 29 again");
    }

    @Test
    void neitherDecoyLeadsARankingAndBothAreInSight() {
        open(app(), "ooms");

        List<String> models = browser.texts("tr:has(a[href*='model='])");
        assertThat(models.get(0)).containsPattern("Steady\\s+100\\s+10.0%");
        assertThat(String.join("\n", models))
                .containsPattern("Rare\\s+1\\s+1 of 1\\s+Too few")
                .containsPattern("Looper\\s+30\\s+30 of 30\\s+a crash loop");
        assertThat(browser.texts("tr:has(a[href*='oomKind='])").get(0)).containsPattern("Cart\\s+10\\s+10");
    }

    private static synchronized TestApp app() {
        if (app == null) {
            TestApp made = TestServer.shared().newApp();
            long start = Instant.now()
                    .minus(Duration.ofDays(2))
                    .truncatedTo(ChronoUnit.DAYS)
                    .toEpochMilli();
            IntStream.range(0, 100).parallel().forEach(i -> {
                TestBatch session = session("Steady", "steady-" + i, start);
                made.store(i < 10 ? dying(session, "Cart") : session);
            });
            IntStream.range(0, 30)
                    .parallel()
                    .forEach(i -> made.store(dying(session("Looper", "loop", start + HOUR), "Splash")));
            IntStream.range(0, 8).forEach(i -> made.store(session("Calm " + i, "calm-" + i, start)));
            made.store(new TestBatch()
                    .startedAt(start)
                    .limitMib(320)
                    .set("device.model", "Rare")
                    .snapshotMib(304)
                    .oom());
            TestServer.shared().rollUp();
            app = made;
        }
        return app;
    }

    private static TestBatch session(String model, String install, long start) {
        return new TestBatch().startedAt(start).set("device.model", model).set("device.installId", install);
    }

    private static TestBatch dying(TestBatch session, String screen) {
        return session.event("ooms", "message", "Java heap space", "screen", screen);
    }
}
