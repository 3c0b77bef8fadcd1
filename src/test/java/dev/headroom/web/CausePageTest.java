package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.causes.PlantedHeaps;
import dev.headroom.dumps.TestDumps;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import org.junit.jupiter.api.Test;

class CausePageTest extends InBrowser {
    @Test
    void aCauseLeadsToItsSessionAndGraphAndBack() {
        TestApp app = server.newApp();
        app.store(new TestBatch("dead").oom());
        byte[] heap = new PlantedHeaps().heap("com.example.<b>Log.events", 400);
        TestDumps.done(app, TestDumps.upload(app, TestDumps.FROM_256M + "&sessionId=dead", heap));
        server.rollUp();

        open(app, "ooms");
        assertThat(browser.texts("h2").get(0)).isEqualTo("What fills the heap");
        assertThat(browser.text()).contains("1 of 1", "no fair sample of devices");
        browser.follow("<b>Log.events");
        browser.choose("status", "ignored");
        browser.press("Save");
        browser.awaitText("Saved.");
        assertThat(app.get("oom-causes").at("/causes/0/status").asString()).isEqualTo("ignored");

        browser.follow("Its session");
        assertThat(browser.text()).contains("Cause of death", "<b>Log.events held");
        browser.follow("Its heap graph");
        assertThat(browser.text()).contains("Cause of death", "<b>Log.events held");
        browser.follow("Its session");
        assertThat(browser.address()).contains("/sessions/dead");
    }
}
