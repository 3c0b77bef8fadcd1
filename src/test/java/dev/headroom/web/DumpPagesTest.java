package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.dumps.TestDumps;
import dev.headroom.heap.ScreenHeaps;
import dev.headroom.testing.TestApp;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** Flame graphs and comparisons, of simulated dumps. */
class DumpPagesTest extends InBrowser {
    @TempDir
    Path folder;

    @Test
    void comparesAndMergesTheDumpsOfTwoObfuscatedBuilds() {
        TestApp app = server.newApp();
        app.put("mappings/2.0", ScreenHeaps.OTHER_BUILD.mapping());
        String old = analysed(app, "1.0", ScreenHeaps.ONE_BUILD, 10);
        String later = analysed(app, "2.0", ScreenHeaps.OTHER_BUILD, 40);
        String versions = "heap-comparison?baseline=1.0&candidate=2.0";
        assertThat(app.get(versions).at("/notes/0").asString()).contains("1.0 look obfuscated");

        app.put("mappings/1.0", ScreenHeaps.ONE_BUILD.mapping());
        browser.await("the late mapping", () -> app.get(versions).get("notes").isEmpty());

        JsonNode growth = app.get(versions).get("growth");
        assertThat(growth).hasSize(1);
        assertThat(growth.at("/0/deltaBytes").asLong()).isEqualTo(30 * 10_005);
        assertThat(app.get("heap-comparison?by=dump&baseline=" + old + "&candidate=" + later)
                        .get("growth"))
                .isEqualTo(growth);
        assertThat(app.refused("heap-comparison?by=deviceClass&baseline=256M&candidate=512M", 404))
                .contains("no analysed dump of 512M");

        open(app, "heap-dumps");
        browser.find("details summary").click();
        browser.awaitText("The mean of the newest 2 dumps");
        assertThat(browser.texts(".flame .app")).contains("Screen244 KiB");
        browser.follow("Compare");
        assertThat(browser.text()).contains("com.example.Bus.listeners", "and com.example.Nav.stack", "+293 KiB");

        open(app, "heap-dumps/" + later);
        browser.run("document.querySelectorAll('details.row')[1].open = true");
        browser.follow("Compare with another dump");
        assertThat(browser.text()).contains("+293 KiB");
        browser.follow("the baseline");
        browser.press("Delete this dump…");
        browser.leave(() -> browser.press("Delete the dump"));
        assertThat(browser.text()).contains("Means over 1 dump.");
    }

    @Test
    void theReportFileNeedsNoServerKeepsNamesAsTextAndFollowsTheKeyboard() {
        String markup = "</script><b>Screen";
        var names = new ScreenHeaps(markup, "com.example.Bus", "<i>", "com.example.Nav", "stack");
        Path page = folder.resolve("report.html");
        TestAnalyses.command(
                TestAnalyses.write(folder, 34, names.with(40, 40)).toString(),
                "--baseline=" + TestAnalyses.write(folder, 34, names.with(10, 10)),
                "--html=" + page);

        browser.open(page.toUri().toString());

        // The reader takes a slash for a dot, as in java/lang/String.
        assertThat(browser.text()).contains("40 × " + markup.replace('/', '.'), "<i>", "+293 KiB");
        assertThat(browser.has("b, main i")).isFalse();
        browser.tabTo(".flame button");
        browser.type(Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER);
        assertThat(browser.texts(".flame button"))
                .containsExactly("All that is reachable1.38 MiB", "script><b>Screen391 KiB", "byte[]390 KiB");
        browser.type(Keys.ESCAPE, "/", "catalog");
        assertThat(browser.text()).contains("Matches retain 1 MiB, 72%");
        browser.type(Keys.ENTER);
        assertThat(browser.texts(".flame button")).noneMatch(bar -> bar.contains("Screen"));
    }

    private static String analysed(TestApp app, String version, ScreenHeaps names, int screens) {
        String id = TestDumps.upload(
                app,
                "growthLimitBytes=268435456&appVersion=" + version,
                TestDumps.of(34, names.with(screens, screens)));
        TestDumps.done(app, id);
        return id;
    }
}
