package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.ExampleInstall;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example app, with {@code captureHeaps} and without LeakCanary, really dies and reports to the real jar. */
class CapturedHeapsIT {
    private static final String QUICKLY = "--millis=100";
    private static final Map<String, String> FIELDS_BY_MODE = Map.of(
            "leak", "dev.headroom.example.Themes.SUBSCRIBERS",
            "hoard", "dev.headroom.example.History.SCREENS");

    @TempDir
    static Path folder;

    private static JarServer server;

    private final TestApp app = server.api().newApp();

    @BeforeAll
    static void start() throws IOException {
        server = new JarServer(folder, Map.of());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void twoLeaksThatDieOnOneLineAreNamedInTheRightProportion() throws Exception {
        Map<String, String> fieldsBySession = new HashMap<>();
        for (String mode : List.of("leak", "hoard", "leak", "leak")) {
            var install = new ExampleInstall(folder.resolve("install" + fieldsBySession.size()), 32);
            String session = ExampleInstall.sessionIn(install.run(app, 1, mode, QUICKLY, "--capture"));
            fieldsBySession.put(session, FIELDS_BY_MODE.get(mode));
            assertThat(install.run(app, 0, "healthy", QUICKLY, "--capture")).endsWith("sent");
            assertThat(install.spool()).isDirectoryNotContaining("glob:**.dump");
            assertThat(install.spool().resolve("unstripped-dumps")).isEmptyDirectory();
        }

        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(app.get("oom-causes").get("causes"))
                        .map(cause -> "%s %s %s"
                                .formatted(
                                        cause.get("heldBy").asString(),
                                        cause.get("share").asDouble(),
                                        cause.path("deaths").asInt(0)))
                        .containsExactly(
                                FIELDS_BY_MODE.get("leak") + " 0.75 3", FIELDS_BY_MODE.get("hoard") + " 0.25 1"));
        fieldsBySession.forEach((session, field) -> assertThat(
                        app.get("sessions/" + session).at("/death/cause/heldBy").asString())
                .isEqualTo(field));

        Browser browser = Browser.signedInTo(app.api());
        browser.open(InBrowser.address(app, "ooms"));
        List<String> rows = browser.texts("tbody tr");
        assertThat(rows.get(0)).contains("Themes.SUBSCRIBERS", "holds Gallery", "3 of 4", "75%");
        assertThat(rows.get(1)).contains("History.SCREENS", "holds Gallery", "1 of 4", "25%");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void anSdkThatAnAdminTurnedOffComesBackWithoutARelease() throws Exception {
        var install = new ExampleInstall(folder.resolve("switched"), 32);
        app.put("sdk-settings", Map.of("enabled", false));
        assertThat(install.run(app, 0, "healthy", QUICKLY)).contains("turned the SDK off");

        app.put("sdk-settings", Map.of());
        // The file's time is when the SDK last asked.
        Files.setLastModifiedTime(
                install.spool().resolve("instructions"),
                FileTime.from(Instant.now().minus(Duration.ofHours(2))));
        // The example ends at once where it has no session.
        install.run(app, 2, "healthy", QUICKLY);
        assertThat(app.get("sessions").get("sessions")).hasSize(1);

        install.run(app, 0, "healthy", QUICKLY);
        assertThat(app.get("sessions").get("sessions")).hasSize(2);
    }
}
