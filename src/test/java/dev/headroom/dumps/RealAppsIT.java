package dev.headroom.dumps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.ExampleInstall;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.Programs;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * The whole product: JVMs with the SDK that stay healthy or really run out of memory, and the packaged service, which
 * is killed while it analyses a dump. It comes back from the jar's extracted layers, as in the container image.
 */
class RealAppsIT {
    /** One folder on one device. */
    private record Install(String name, int heapMib) {}

    private final Install quiet = new Install("quiet", 256);
    private final Install leaky = new Install("leaky", 256);
    private final Install roomy = new Install("roomy", 512);
    private final Install roomyLeaky = new Install("roomy-leaky", 512);
    private final List<String> died = new ArrayList<>();
    private final List<String> survived = new ArrayList<>();

    @TempDir
    Path folder;

    private TestApp app;

    @Test
    void showsTheTrueOomRatesEachRisingHeapAndTheDumpsLeak() throws Exception {
        Map<String, String> settings = Map.of(
                "SPRING_DATASOURCE_URL",
                TestDatabase.create().url(),
                "SERVER_PORT",
                String.valueOf(Programs.freePort()));
        String dumped;
        try (var server = new JarServer(folder, settings, options())) {
            app = server.api().newApp();
            assertThat(staysHealthy(quiet)).endsWith("sent");
            staysHealthy(roomy);
            assertThatTheFatJarAnalysesDumps(server.api().newApp());
            dies(roomyLeaky);

            var analysis = CompletableFuture.supplyAsync(() -> {
                ProcessHandle child = TestDumps.awaitChild(server.process().toHandle());
                server.kill();
                return child;
            });
            dumped = dies(leaky, "--dump");
            ProcessHandle orphan = analysis.get();

            dies(leaky);
            assertThat(staysHealthy(roomy)).endsWith("spooled");
            // A zombie that nobody reaps still counts as alive, but has no command.
            await().until(() -> orphan.info().command().isEmpty());
            assertThat(folder.resolve("tmp")).isDirectoryNotContaining("glob:**/headroom-*");
        }

        try (var server = new JarServer(folder, settings, options("-jar", extractedJar()))) {
            server.api();
            for (Install install : List.of(leaky, roomy, roomyLeaky)) {
                assertThat(staysHealthy(install)).endsWith("sent");
            }

            assertOomRates();
            died.forEach(this::assertRoseUntilItDied);
            survived.forEach(session ->
                    assertThat(app.get("sessions/" + session).get("ooms")).isEmpty());
            assertLeak(dumped);
        }
    }

    private static void assertThatTheFatJarAnalysesDumps(TestApp other) {
        assertThat(TestDumps.done(other, TestDumps.upload(other, TestDumps.FROM_256M, TestDumps.leaking(1)))
                        .get("leaks"))
                .hasSize(1);
    }

    private void assertOomRates() {
        await().untilAsserted(() -> assertThat(app.groups("oom-rate"))
                .map(group -> "%s: %s of %s, in %s install"
                        .formatted(
                                group.get("deviceClass").asString(),
                                group.get("oomSessions"),
                                group.get("sessions"),
                                group.get("affectedInstalls")))
                .containsExactly("256M: 2 of 4, in 1 install", "512M: 1 of 5, in 1 install"));
    }

    private void assertRoseUntilItDied(String id) {
        JsonNode session = app.get("sessions/" + id);
        double limit = session.get("growthLimitBytes").asDouble();
        List<Double> used = session.get("heapSnapshots").findValues("usedBytes").stream()
                .map(bytes -> bytes.asDouble() / limit)
                .toList();

        assertThat(used.get(0)).isLessThan(0.2);
        assertThat(used).anyMatch(share -> share > 0.3 && share < 0.8).last().matches(share -> share > 0.9);
        assertThat(session.get("gcEvents")).isNotEmpty();
        assertThat(session.get("ooms"))
                .singleElement()
                .satisfies(oom -> assertThat(oom.get("message").asString()).contains("Java heap space"));
    }

    private void assertLeak(String session) {
        JsonNode dumps = app.get("heap-dumps").get("dumps");
        assertThat(dumps).hasSize(1);
        JsonNode leak = TestDumps.done(app, dumps.at("/0/id").asString()).at("/leaks/0");
        assertThat(leak.get("leakingClass").asString()).isEqualTo("dev.headroom.example.Gallery");
        assertThat(leak.get("count").asInt()).isEqualTo(10);

        JsonNode group = app.get("leaks/" + leak.get("leakCanarySignature").asString());
        assertThat(group.get("trace").asString()).contains("static Themes.SUBSCRIBERS");
        assertThat(group.get("byDeviceClass").toString()).isEqualTo("{\"256M\":1}");
        assertThat(app.get("sessions/" + session).get("leaks")).hasSize(1);

        JsonNode top = app.groups("heap-composition?deviceClass=256M").at("/0/retainers/0");
        assertThat(top.get("heldBy").asString()).isEqualTo("dev.headroom.example.Themes.SUBSCRIBERS");
        assertThat(top.get("shareOfLimit").asDouble()).isCloseTo(0.1, within(0.005));
    }

    /** Returns its output. */
    private String staysHealthy(Install install) throws IOException, InterruptedException {
        String output = launch(install, 0, "healthy", "--millis=100");
        survived.add(ExampleInstall.sessionIn(output));
        return output;
    }

    /** Returns its session's id. */
    private String dies(Install install, String... options) throws IOException, InterruptedException {
        String output = launch(
                install,
                1,
                "leak",
                Stream.concat(Stream.of("--millis=500"), Stream.of(options)).toArray(String[]::new));
        assertThat(output).contains("OutOfMemoryError");
        died.add(ExampleInstall.sessionIn(output));
        return ExampleInstall.sessionIn(output);
    }

    private String launch(Install install, int exitCode, String mode, String... options)
            throws IOException, InterruptedException {
        return new ExampleInstall(folder.resolve(install.name()), install.heapMib()).run(app, exitCode, mode, options);
    }

    /** A {@code -jar} among them comes before the fat jar's, which the program then takes as a word to ignore. */
    private List<String> options(String... more) throws IOException {
        String temporary = "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp"));
        return Stream.of(JarServer.QUICK_START, List.of(temporary), List.of(more))
                .flatMap(List::stream)
                .toList();
    }

    private String extractedJar() throws IOException {
        Path layers = folder.resolve("layers");
        Programs.run(
                "",
                JarServer.JAVA,
                "-Djarmode=tools",
                "-jar",
                JarServer.JAR.toString(),
                "extract",
                "--destination",
                layers.toString());
        return layers.resolve("headroom.jar").toString();
    }
}
