package dev.headroom.web;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Loading, empty and failed pages. */
class StatesTest extends InBrowser {
    @Test
    void everyReportOfAnAppWithoutDataSaysSo() {
        TestApp app = server.newApp();
        Map.ofEntries(
                        entry("overview", "No sessions here"),
                        entry("ooms", "No OutOfMemoryError"),
                        entry("screens", "No visits"),
                        entry("gc", "No collections"),
                        entry("leaks", "No leaks here"),
                        entry("releases", "Nothing to compare yet"),
                        entry("sessions", "No sessions here"),
                        entry("heap-dumps", "No heap dumps here"))
                .forEach((page, message) -> {
                    open(app, page);
                    assertThat(browser.texts(".state:not(.failed) strong")).contains(message);
                });
    }

    @Test
    void whatABareSessionDidNotSendStaysMissing() {
        TestApp app = server.newApp();
        app.store(new TestBatch("bare"), new TestBatch().version("2.0"));
        server.rollUp();

        for (String page : List.of("overview", "ooms", "releases", "sessions", "sessions/bare")) {
            open(app, page);
            assertThat(browser.text()).doesNotContain("undefined", "NaN", "null", "Infinity");
        }
        assertThat(browser.text()).contains("No heap readings").containsPattern("Peak heap\\s+–");
    }

    @Test
    void aSlowPartHoldsUpNoOtherAndIsDroppedOnLeaving() {
        open(Shop.app(), "gc");
        network.hang("/findings");
        browser.driver.get(address(Shop.app(), "overview"));
        browser.awaitText("20 died");
        assertThat(browser.texts("[aria-busy] [aria-label=Loading]")).hasSize(1);

        browser.follow("Leaks");
        network.mend();
        assertThat(browser.text()).contains("CartActivity").doesNotContain("could not be loaded");
    }

    @Test
    void aFailedPartCanBeTriedAgain() {
        open(Shop.app(), "gc");
        network.refuse("/findings");
        browser.follow("Overview");
        network.mend();
        assertThat(browser.text()).contains("20 died", "Headroom did not answer");

        browser.press("Try again");

        browser.awaitText("OOMs gather on the screen Cart");
        assertThat(browser.has(".failed")).isFalse();
    }

    @Test
    void aWrongAddressNamesItsFault() {
        expectFailedRequests("status of 40");
        Map.of(
                        "sessions/nobody", "There is no session nobody.",
                        "leaks/100%", "There is no leak 100%.",
                        "heap-dumps/1", "There is no heap dump 1.",
                        "constructor", "There is no such page",
                        "overview?deviceClass=256", "Device class takes a growth limit such as 256M",
                        "leaks?version=1.0", "This page has no filter “version”",
                        "gc?range=1y", "not a number of hours or days")
                .forEach((page, message) -> {
                    open(Shop.app(), page);
                    assertThat(browser.text()).contains(message);
                });
        browser.open(server.api().url() + "/#/apps/no.such.app/overview");
        assertThat(browser.text()).contains("There is no app no.such.app");
    }
}
