package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Each test starts with the admin token, and fails on anything in the console that it did not expect. */
abstract class InBrowser {
    static final List<String> TABS = List.of(
            "overview",
            "ooms",
            "screens",
            "gc",
            "play-limits",
            "leaks",
            "releases",
            "sessions",
            "heap-dumps",
            "upload",
            "setup",
            "settings");

    Browser browser;
    Network network;
    TestServer server;
    private String expectedFailure;

    @BeforeEach
    void start() throws IOException {
        browser = Browser.shared(kind());
        network = new Network(browser);
        server = TestServer.shared();
        browser.emulate(1280, "light");
        if (!browser.address().startsWith(server.api().url() + "/")) {
            browser.open(server.api().url());
        }
        useToken(Api.ADMIN_TOKEN);
    }

    @AfterEach
    void theConsoleIsClean() {
        if (browser != null) {
            network.mend();
            assertThat(browser.complaints())
                    .allMatch(line -> expectedFailure != null
                            && line.contains("Failed to load resource")
                            && line.contains(expectedFailure));
        }
    }

    Browser.Kind kind() {
        return Browser.Kind.chosen();
    }

    /** Chromium logs every failed request, however well the page takes it. */
    void expectFailedRequests(String with) {
        expectedFailure = with;
    }

    void useToken(String token) {
        browser.run("localStorage.clear(); sessionStorage.setItem('headroom.token', arguments[0])", token);
    }

    void open(TestApp app, String page) {
        browser.open(address(app, page));
    }

    static String address(TestApp app, String page) {
        return app.api().url() + "/#/apps/" + app.id() + "/" + page;
    }
}
