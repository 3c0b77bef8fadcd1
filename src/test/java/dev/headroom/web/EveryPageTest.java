package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Walks every tab, and a page of each kind below them. */
class EveryPageTest extends InBrowser {
    /** Parameters' names, constants as the API spells them, its times and its addresses. */
    private static final String API_WORDING =
            "\\b(appVersion|deviceClass|growthLimitBytes|peakOver|oomKind|groupBy|fixedIn|true|false|sdk|[a-z]+_[a-z]+)\\b|\\dT\\d\\d:|/api/v1";

    @Test
    void eachLoadsFitsAPhoneAndSpeaksInItsOwnWords() {
        TestApp app = Shop.app();
        browser.emulate(380, "dark");
        open(app, "overview");
        List<String> pages = new ArrayList<>();
        ((List<?>) browser.run("return [...document.querySelectorAll('nav a')].map(a => a.href.split('/').at(-1))"))
                .forEach(tab -> pages.add((String) tab));
        assertThat(pages).containsAll(TABS);
        pages.addAll(List.of(
                "heap-comparison",
                "sessions?peakOver=0.8&counted=true&oomKind=heap_exhausted&origin=sdk&largeHeap=unknown",
                "sessions/" + Shop.DEAD_SESSION,
                "leaks/" + app.worstLeak("signature")));

        for (String page : pages) {
            open(app, page);

            assertThat(browser.texts(".failed")).as(page).isEmpty();
            assertThat(prose()).as(page).doesNotContainPattern(API_WORDING).doesNotContain("undefined", "NaN");
            browser.awaitFit();
        }
    }

    @Test
    void theServicesRefusalsAreInThePagesWords() {
        expectFailedRequests("status of 40");
        Map.of(
                        "gc?peakOver=0.5", "This page has no filter “Peak above”.",
                        "leaks?apiLevel=new", "API level takes a number such as 34, not 'new'.",
                        "sessions?from=2020-02-02&to=2020-01-01", "The period must start before it ends.",
                        "leaks?from=yesterday", "The period in this address is no date.")
                .forEach((page, message) -> {
                    open(Shop.app(), page);
                    assertThat(browser.text()).contains(message).doesNotContain("parameter");
                });

        browser.open(server.api().url() + "/#/new");
        browser.find("[name=id]").sendKeys(Shop.app().id(), Keys.ENTER);
        browser.awaitText("exists.");
        assertThat(prose()).doesNotContainPattern(API_WORDING);
    }

    /** What the page says, without the code and commands that it quotes. */
    private String prose() {
        String text = browser.text();
        for (String quoted : browser.texts("main pre, main code")) {
            text = text.replace(quoted, "");
        }
        return text;
    }
}
