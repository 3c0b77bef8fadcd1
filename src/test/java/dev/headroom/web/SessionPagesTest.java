package dev.headroom.web;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** From a count to its sessions, and what one of them shows. */
class SessionPagesTest extends InBrowser {
    private static final long NOW = System.currentTimeMillis();
    private static final long AN_HOUR_AGO = NOW - Duration.ofHours(1).toMillis();
    private static final long NINE_DAYS_AGO = NOW - Duration.ofDays(9).toMillis();

    @Test
    void countsLeadToTheirSessionsHoweverLongAgoThoseStarted() {
        TestApp app = server.newApp();
        String trace = Shop.trace("a singleton");
        app.store(
                new TestBatch()
                        .startedAt(NINE_DAYS_AGO)
                        .set("device.model", "Old")
                        .event("ooms", "at", AN_HOUR_AGO, "message", "Java heap space")
                        .event("leakReports", "at", AN_HOUR_AGO, "text", trace),
                new TestBatch()
                        .set("device.model", "Survivor")
                        .event(
                                "ooms",
                                "message",
                                "Java heap space",
                                "fatal",
                                false,
                                "stackTrace",
                                "\tat a.B.c(B.java:1)")
                        .leak(trace));
        server.rollUp();

        open(app, "ooms");
        browser.follow("Heap exhausted");
        assertThat(browser.texts("h2")).containsExactly("1 session died of this error");
        assertThat(browser.texts("tbody tr")).singleElement().asString().contains("Old");

        browser.follow("Sessions");
        assertThat(browser.texts("tbody tr")).hasSize(2);

        browser.follow("Leaks");
        browser.follow("CartActivity");
        browser.follow("2");
        assertThat(browser.texts("tbody tr")).hasSize(2);
    }

    @Test
    void aKillIsMarkedAndALongScreenNameKeepsItsClass() {
        TestApp app = server.newApp();
        String screen = "com.example.shop.feature.checkout.payment.presentation.ui.PaymentFragment";
        app.store(new TestBatch("killed")
                .startedAt(AN_HOUR_AGO)
                .set("device.apiLevel", 34)
                .event("heapSnapshots", "at", AN_HOUR_AGO + 1000, "usedBytes", 99 * MIB, "screen", screen)
                .event("ooms", "at", AN_HOUR_AGO + 2000, "message", "Java heap space", "fatal", false, "screen", screen)
                .event("exits", "at", AN_HOUR_AGO + 9000, "reason", 3, "importance", 100));
        server.rollUp();

        open(app, "sessions/killed");
        browser.await("the mark of the kill", () -> browser.chartUses("--kill"));
        browser.find(".chart").sendKeys(Keys.END);
        assertThat(browser.texts(".readout")).containsExactly("9s · Killed for memory");

        browser.emulate(380, "light");
        browser.follow("OOMs");
        assertThat(browser.texts("td .screen").get(0)).endsWith("PaymentFragment");
        assertThat(browser.isCut("td:has(.screen)")).isFalse();
    }
}
