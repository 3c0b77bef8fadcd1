package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ReportPagesTest extends InBrowser {
    @Test
    void theOverviewSetsTheClassesSideBySide() {
        open(Shop.app(), "overview");

        List<String> classes = browser.texts(".class");
        assertThat(classes).hasSize(2);
        assertThat(classes.get(0)).contains("192M", "80 sessions", "25.0%", "20 died", "16.8% to 35.5%", "30 ms");
        assertThat(classes.get(1)).contains("512M", "0 died");
        // No session can report a kill, which is not a rate of zero.
        assertThat(classes.get(1)).containsPattern("Killed for memory\\s+–");
        assertThat(browser.texts(".class canvas")).hasSize(2);
    }

    @Test
    void theOverviewPrintsThePercentilesAndShowsOneDayByTheHour() {
        open(Shop.app(), "overview");

        assertThat(browser.texts(".percentiles").get(0))
                .containsPattern("In use\\s+25%\\s+94%\\s+94%")
                .containsPattern("MiB left\\s+144\\s+12\\s+12");
        assertThat(browser.find(".readout").getDomAttribute("data-caption")).endsWith("by the hour");
    }

    @Test
    void anyPeriodCanBeChosen() {
        open(Shop.app(), "overview?range=36h");
        assertThat(browser.texts("[name=range] :checked")).containsExactly("Last 36 hours");
        assertThat(browser.text()).contains("No sessions here");

        browser.choose("range", "custom");
        String from = LocalDate.now(ZoneOffset.UTC).minusDays(4) + "T00:00";
        browser.run("document.querySelector('[name=from]').value = arguments[0]", from);
        browser.press("Apply");
        browser.settle();
        assertThat(browser.texts(".class h2")).containsExactly("192M", "512M");

        browser.follow("OOMs");
        assertThat(browser.find("[name=from]").getDomProperty("value")).isEqualTo(from);
        assertThat(browser.texts(".tiles").get(0)).contains("12.5%", "of 160 sessions, on 20 installs");
    }

    @Test
    void oomsAndCollectionsAreBrokenDown() {
        open(Shop.app(), "ooms");
        assertThat(browser.text())
                .containsPattern("Heap exhausted\\s+Cart\\s+20")
                .containsPattern("A192\\s+80\\s+25.0%");

        browser.follow("GC");
        assertThat(browser.text()).contains("30 ms", "Alloc 80 (100%)");
    }

    @Test
    void theGateJudgesTheNewestVersionUnasked() {
        open(Shop.app(), "releases");

        assertThat(browser.address()).endsWith("releases?baseline=1.0&candidate=2.0");
        assertThat(browser.texts(".verdict h2")).containsExactly("Fail");
        assertThat(browser.text())
                .containsPattern("192M\\s+Worse")
                .contains("20 of 80 sessions", "to ∞", "CartActivity");

        browser.choose("baseline", "2.0");
        assertThat(browser.text()).contains("Choose two different versions");
        browser.choose("candidate", "1.0");
        assertThat(browser.texts(".verdict h2")).containsExactly("Pass");
    }

    @Test
    void theLineForCiAsksWhatThePageAsks() {
        open(Shop.app(), "releases?environment=production&tolerance=0.3&range=14d");

        assertThat(browser.texts(".snippet pre").get(0))
                .contains("environment=production", "tolerance=0.3", "baseline=1.0", "candidate=2.0", "from=")
                .doesNotContain("range=");
    }

    @Test
    void filtersLiveInTheAddressAndFollowFromPageToPage() {
        open(Shop.app(), "overview");
        browser.choose("deviceClass", "512M");
        assertThat(browser.address()).endsWith("overview?deviceClass=512M");
        assertThat(browser.texts(".class h2")).containsExactly("512M");

        browser.follow("OOMs");
        browser.leave(() -> browser.driver.navigate().refresh());
        assertThat(browser.texts(".class h2")).containsExactly("512M");
        assertThat(browser.text()).contains("No OutOfMemoryError");

        browser.leave(() -> browser.driver.navigate().back());
        browser.leave(() -> browser.driver.navigate().back());
        assertThat(browser.texts(".class h2")).containsExactly("192M", "512M");

        browser.choose("range", "24h");
        assertThat(browser.text()).contains("No sessions here");
    }

    @Test
    void sessionsArePagedAndSearched() {
        open(Shop.app(), "sessions?appVersion=2.0&process=main");
        assertThat(browser.texts("tbody tr")).hasSize(50);
        browser.press("Load more");
        browser.settle();
        assertThat(browser.texts("tbody tr")).hasSize(80);
        assertThat(browser.text()).doesNotContain("Load more");

        browser.choose("ending", "oom");
        assertThat(browser.texts("tbody tr")).hasSize(20).allMatch(row -> row.contains("OOM: Heap exhausted"));

        browser.leave(() -> browser.find(".chip").click());
        assertThat(browser.address()).endsWith("sessions?appVersion=2.0&ending=oom");

        browser.find("[name=session]").sendKeys("1.0-512-3", Keys.ENTER);
        browser.settle();
        assertThat(browser.texts("tbody tr")).singleElement().asString().contains("A512");
    }

    @Test
    void theKeyboardAloneFindsWhatHappenedToOneUser() {
        open(Shop.app(), "gc");
        browser.leave(() -> browser.driver.navigate().refresh());

        browser.tabTo("nav a[href$=sessions]");
        browser.leave(() -> browser.type(Keys.ENTER));
        assertThat(browser.hasFocus("h1")).isTrue();

        browser.tabTo("[name=installId]");
        browser.type("install-" + Shop.DEAD_SESSION, Keys.ENTER);
        browser.settle();
        assertThat(browser.hasFocus("[name=installId]")).isTrue();
        browser.tabTo("tbody a");
        browser.leave(() -> browser.type(Keys.ENTER));
        assertThat(browser.text()).contains("180 MiB", "94% of the limit", "at 1m 5s, on Cart", "CartActivity");

        browser.tabTo(".chart");
        browser.type(Keys.HOME);
        assertThat(browser.texts(".readout")).containsExactly("1s · 48 MiB, 25% of the limit · Feed");
        browser.type(Keys.RIGHT);
        assertThat(browser.texts(".readout")).containsExactly("30s · Alloc GC, stalled 52 ms");
        browser.type(Keys.END);
        assertThat(browser.texts(".readout")).containsExactly("1m 5s · Fatal OOM");
    }

    @Test
    void chartsAreRedrawnInTheDark() {
        open(Shop.app(), "sessions/" + Shop.DEAD_SESSION);
        browser.await("a light chart", () -> browser.chartUses("--accent") && browser.chartUses("--bad"));
        String light = browser.find("body").getCssValue("background-color");

        browser.emulate(1280, "dark");

        assertThat(browser.find("body").getCssValue("background-color")).isNotEqualTo(light);
        browser.await("a dark chart", () -> browser.chartUses("--accent") && browser.chartUses("--bad"));
    }
}
