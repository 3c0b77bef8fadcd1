package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.causes.PlantedHeaps;
import dev.headroom.dumps.TestDumps;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CausePageTest extends InBrowser {
    @Test
    void theUploadThatAnEmptyListSuggestsGivesItACause(@TempDir Path folder) throws IOException {
        TestApp app = server.newApp();
        app.store(new TestBatch("dead").oom());
        server.rollUp();
        Path dump = Files.write(folder.resolve("heap"), new PlantedHeaps().heap(PlantedHeaps.EVENTS, 400));
        open(app, "ooms");

        browser.follow("upload a dump");
        browser.find("[name=sessionId]").sendKeys("dead");
        browser.leave(() -> browser.find("[type=file]").sendKeys(dump.toString()));
        assertThat(browser.text()).contains("Cause of death", "Its session").containsPattern("Trigger\\s+An OOM");

        browser.follow("OOMs");
        assertThat(browser.texts("tbody tr").get(0)).contains("Log.events", "1 of 1");
    }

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
