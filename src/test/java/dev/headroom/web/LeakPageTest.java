package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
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
        assertThat(app.get("leaks").at("/leaks/0/status").asString()).isEqualTo("resolved");
    }
}
