package dev.headroom.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Programs;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.web.util.UriUtils;

/** An ingest key is public, so anybody can write what the pages show. */
class DeviceTextTest extends InBrowser {
    private static final String HOSTILE = "<img src=x onerror=alert(1)>'\"$(echo run)/?#%&" + "W".repeat(60);

    private static TestApp app;

    @Test
    void staysTextOnEveryPageAndFitsAPhone() {
        browser.emulate(380, "dark");
        for (String page : TABS) {
            open(app(), page);
            assertSound();
            if (List.of("overview", "ooms", "screens", "gc", "leaks", "releases", "sessions")
                    .contains(page)) {
                assertThat(content()).as(page).contains(HOSTILE);
            }
        }

        open(app(), "leaks");
        browser.follow("CartActivity");
        assertSound();
        assertThat(browser.find(".trace").getDomProperty("textContent")).contains(HOSTILE);

        browser.follow("Its session");
        assertSound();
        assertThat(browser.texts(".facts dd").stream().filter(HOSTILE::equals)).hasSize(5);
        assertThat(browser.texts(".oom pre").get(0)).isEqualTo(HOSTILE);
    }

    @Test
    void aVersionStaysOneWordInTheCiCommand() throws IOException {
        open(app(), "releases?baseline=1.0&candidate=" + UriUtils.encode(HOSTILE, UTF_8));
        String command = browser.texts(".snippet pre").get(0);

        // Stand-ins that print the URL that the shell passed.
        String url = Programs.run("curl() { printf %s \"$4\"; }; jq() { cat; }; " + command, "sh");

        assertThat(url).startsWith(server.api().url());
        assertThat(server.api()
                        .get(url.substring(server.api().url().length()))
                        .ok()
                        .at("/candidate/version")
                        .asString())
                .isEqualTo(HOSTILE);
    }

    private String content() {
        return browser.find("main").getDomProperty("textContent");
    }

    private void assertSound() {
        assertThat(browser.texts("main img, main script, .failed"))
                .as(browser.address())
                .isEmpty();
        browser.awaitFit();
    }

    private TestApp app() {
        if (app == null) {
            app = server.newApp();
            var batch = new TestBatch(HOSTILE)
                    .version(HOSTILE)
                    .event("heapSnapshots", "usedBytes", 1 << 20, "screen", HOSTILE)
                    .event("gcEvents", "cause", HOSTILE, "pauseMicros", 20_000)
                    .event("ooms", "message", HOSTILE, "stackTrace", HOSTILE, "screen", HOSTILE)
                    .event("exits", "reason", 4, "description", HOSTILE)
                    .leak(Shop.trace(HOSTILE));
            List.of("app.process", "device.installId", "device.model").forEach(field -> batch.set(field, HOSTILE));
            app.store(batch, new TestBatch());
            server.rollUp();
        }
        return app;
    }
}
