package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.text.Samples;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class LeakPageTest extends InBrowser {
    @Test
    void onlyTheSuspectReferenceIsMarked() {
        open(Shop.app(), "leaks");
        browser.follow("CartActivity");
        browser.find("summary").click();

        assertThat(browser.texts(".path li")).hasSize(4);
        assertThat(browser.texts(".path mark")).containsExactly("screen");
        assertThat(browser.texts(".trace mark")).containsExactly("screen");

        browser.follow("20");
        assertThat(browser.texts("tbody tr")).hasSize(20);
    }

    @Test
    void theStatusIsSavedFromTheKeyboard() {
        TestApp app = server.newApp();
        app.store(new TestBatch().leak(Shop.trace("a singleton")));
        open(app, "leaks");
        browser.follow("CartActivity");

        browser.tabTo("[name=status]");
        browser.type("R", Keys.TAB, Keys.ENTER);
        browser.awaitText("Saved.");

        assertThat(browser.texts(".badge")).contains("Resolved").doesNotContain("Open");
        assertThat(app.worstLeak("status")).isEqualTo("resolved");
    }

    @Test
    void saveAloneLeavesARegressionAndTheTraceFollowsTheVersion() {
        TestApp app = server.newApp();
        long now = System.currentTimeMillis();
        app.store(new TestBatch().startedAt(now - 60_000).leak(Shop.trace("in the first")));
        String leak = "leaks/" + app.worstLeak("signature");
        app.put(leak + "/status", Map.of("status", "resolved"));
        app.store(new TestBatch().startedAt(now - 1000).version("2.0").leak(Shop.trace("in the second")));

        open(app, leak + "?appVersion=1.0");

        assertThat(browser.find(".trace").getDomProperty("textContent")).contains("in the first");
        assertThat(browser.text()).contains("From version 1.0");
        assertThat(browser.texts("[name=status] :checked")).containsExactly("Regressed");
        browser.press("Save");
        browser.awaitText("It stays regressed");
        assertThat(app.get(leak).get("status").asString()).isEqualTo("regressed");
    }

    @Test
    void aFixIsNamedAndVerifiedAndANoteStaysText() {
        TestApp app = server.newApp();
        var fixed = new TestBatch().version("2.0");
        IntStream.range(0, 300).forEach(i -> fixed.leak(Samples.NO_LEAKS));
        app.store(new TestBatch().leak(Shop.trace("a singleton")), fixed);
        open(app, "leaks");
        browser.follow("CartActivity");

        browser.tabTo("[name=status]");
        browser.type("R", Keys.TAB, "2.0", Keys.ENTER);
        browser.awaitText("0 of 300 analyses since 2.0, so below 0.99%; it was 100%.");
        browser.tabTo("[name=note]");
        browser.type("</textarea><b>soon", Keys.TAB, "https://tracker.example/12", Keys.ENTER);
        browser.awaitText("Open the ticket");

        open(app, "leaks");
        browser.awaitText("0 of 300 analyses since 2.0");
        assertThat(browser.find("a[rel=noreferrer]").getDomAttribute("href")).isEqualTo("https://tracker.example/12");
        browser.follow("CartActivity");
        assertThat(browser.find("[name=note]").getDomProperty("value")).isEqualTo("</textarea><b>soon");
    }
}
