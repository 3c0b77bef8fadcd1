package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.incidents.StruckApp;
import org.junit.jupiter.api.Test;

class IncidentPageTest extends InBrowser {
    @Test
    void aLoopingPhoneIsNotTheTallestBar() {
        open(StruckApp.withACrashLoop(), "overview");

        assertThat(browser.find(".incident .chart").getDomAttribute("aria-label"))
                .contains("up to 6.");
    }

    @Test
    void theOverviewLeadsToTheIncidentsSessions() {
        open(StruckApp.shared(), "overview");
        assertThat(browser.texts(".incident h2")).containsExactly("Deaths rose: " + StruckApp.MAKER + " on API 34");

        browser.follow("See the 30 sessions");

        assertThat(browser.texts("h2")).contains("30 sessions died of memory");
        assertThat(browser.texts("tbody tr")).hasSize(StruckApp.DEATHS);
    }
}
