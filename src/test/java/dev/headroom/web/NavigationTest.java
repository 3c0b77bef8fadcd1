package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Programs;
import dev.headroom.testing.TestApp;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What going from page to page keeps and drops, also while the service is in trouble. */
class NavigationTest extends InBrowser {
    @Test
    void aFrozenServiceLeavesNothingOfTheAppBeforeAndThenSaysSo() {
        TestApp other = server.newApp();
        open(Shop.app(), "overview");
        network.hang("/api/");

        browser.find(".apps button").click();
        browser.find(".apps a[href*='/" + other.id() + "/']").click();

        browser.await("the other app's tabs", () -> browser.has("nav a[href*='/" + other.id() + "/']"));
        assertThat(browser.text()).doesNotContain("192M");
        network.passDeadlines();
        browser.awaitText("Headroom did not answer within 10 seconds");
        assertThat(browser.has("nav a[href*='/" + Shop.app().id() + "/']")).isFalse();

        network.mend();
        browser.press("Try again");
        browser.awaitText("No sessions here");
    }

    @Test
    void oneTryAgainBringsBackEveryPartAndTheMenus() {
        open(Shop.app(), "leaks");
        network.refuse("/" + Shop.app().id() + "/");
        browser.follow("GC");
        assertThat(browser.texts(".failed")).hasSize(2);
        assertThat(browser.texts("[name=appVersion] option")).containsExactly("All");

        network.mend();
        browser.press("Try again");

        browser.choose("appVersion", "2.0");
        assertThat(browser.has(".failed")).isFalse();
    }

    @Test
    void aNewKeyOutlastsAnOutageAndLeavingAndItsSessionIsShownUnderAnyFilter() throws IOException {
        Programs.find("curl");
        TestApp app = server.newApp();
        open(app, "setup?appVersion=9.9&range=6h");
        browser.press("Make an ingest key");
        browser.awaitText("Waiting for that session");
        String line = browser.texts("pre").get(1);
        assertThat(line).contains("\"sentAt\"");

        browser.follow("Leaks");
        browser.follow("Set-up");
        assertThat(browser.texts("pre")).contains(line);
        network.refuse("/api/");
        browser.awaitText("This page keeps trying");
        network.mend();
        Programs.run(line, "sh");

        browser.awaitText("It arrived");
        assertThat(browser.text()).doesNotContain("did not answer").contains("Add an app");
        browser.follow("See the session");
        assertThat(browser.text()).contains("128 MiB", "trial");

        browser.follow("Set-up");
        browser.press("Hide the key");
        assertThat(browser.text()).contains("Make an ingest key").doesNotContain("hri_");
    }

    @Test
    void backReturnsToTheSamePlaceInALengthenedList() {
        open(Shop.app(), "sessions");
        browser.press("Load more");
        browser.settle();
        browser.run("document.querySelector('tbody tr:nth-child(90)').scrollIntoView({block: 'center'})");
        long place = scrolled();
        browser.leave(() -> browser.find("tbody tr:nth-child(90) a").click());
        assertThat(scrolled()).isZero();

        browser.leave(() -> browser.driver.navigate().back());

        browser.await("the place " + place, () -> Math.abs(scrolled() - place) <= 1);
        assertThat(browser.texts("tbody tr")).hasSize(100);
    }

    @Test
    void theVersionOfTheOtherTabsPassesThroughReleases() {
        open(Shop.app(), "ooms?appVersion=2.0");

        browser.follow("Releases");
        assertThat(browser.texts(".verdict h2")).containsExactly("Fail");
        assertThat(browser.texts(".chip, .snippet pre"))
                .singleElement()
                .asString()
                .doesNotContain("appVersion");

        browser.follow("Leaks");
        assertThat(browser.address()).endsWith("leaks?appVersion=2.0");
    }

    @Test
    void aPhoneShowsTheAppsWholeNameAndArrowKeysOnlyWalkItsMenu() {
        String name = "com.example.retail.shop." + UUID.randomUUID();
        server.api().newApp(name);
        browser.emulate(360, "light");
        browser.open(server.api().url() + "/#/apps/" + name + "/upload");
        String address = browser.address();

        assertThat(browser.texts(".apps button")).containsExactly(name);
        assertThat(browser.isCut(".apps button")).isFalse();
        browser.awaitFit();

        browser.find(".apps button").sendKeys(Keys.ARROW_DOWN);
        browser.type(Keys.ARROW_DOWN, Keys.ARROW_UP);
        assertThat(browser.hasFocus(".apps a[aria-current]")).isTrue();
        assertThat(browser.address()).isEqualTo(address);
        browser.leave(() -> browser.type(Keys.ENTER));
        assertThat(browser.address()).endsWith(name + "/overview");
    }

    private long scrolled() {
        return ((Number) browser.run("return Math.round(scrollY)")).longValue();
    }
}
