package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.sdk.TestHprof.Field;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Real processes, which really run out of memory or are killed. */
class ChildJvmTest extends SdkFixture {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<Process> children = new ArrayList<>();
    private String heap = "-Xmx32m";

    @AfterEach
    void endChildren() throws InterruptedException {
        for (Process child : children) {
            child.destroyForcibly().waitFor();
        }
    }

    @ParameterizedTest
    @CsvSource({"fill, G1", "fill, Serial", "wrapped, G1"})
    void recordsAnOomOnAFullHeapAndThenCallsThePreviousHandler(String scenario, String collector) throws Exception {
        server.down = true;
        assertThat(exitCode(launch(scenario, collector))).isEqualTo(ChildApp.KILLED_BY_HANDLER);
        server.down = false;
        send(session());

        JsonNode oom = theOom();
        assertThat(oom.get("stackTrace").asString())
                .contains("java.lang.OutOfMemoryError: Java heap space")
                .startsWith(scenario.equals("wrapped") ? "java.lang.IllegalStateException" : "java.lang.OutOf");
        assertThat(Collections.max(usedBytesReceived())).isGreaterThan(20L << 20);
    }

    @Test
    void recordsAnOomWhileAnotherThreadTakesAllThatIsFreed() throws Exception {
        assertThat(exitCode(launch("greedy", "Serial"))).isEqualTo(ChildApp.KILLED_BY_HANDLER);
        send(session());

        assertThat(theOom().get("screen").asString()).isEqualTo("Feed");
    }

    @Test
    void recordsAnOomInACachedProcessWhichHasNoJournalOpen() throws Exception {
        assertThat(exitCode(launch("cached", "G1"))).isEqualTo(ChildApp.KILLED_BY_HANDLER);
        send(session());

        assertThat(theOom().get("stackTrace").asString()).startsWith("java.lang.OutOfMemoryError");
    }

    @Test
    void sendsAnOomBeforeItDiesAndPrintsItLikeTheJvm() throws Exception {
        assertThat(exitCode(launch("no-handler", "G1"))).isEqualTo(1);

        assertThat(theOom().get("screen").asString()).isEqualTo("Feed");
        assertThat(folder.resolve("output")).content().contains("Exception in thread \"main\" java.lang.OutOfMemory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"G1", "Serial"})
    void dumpsAFullHeapAsItDiesAndTheNextStartSendsThatStripped(String collector) throws Exception {
        server.wantGraphs(true);
        assertThat(exitCode(launch("fill", collector))).isEqualTo(ChildApp.KILLED_BY_HANDLER);
        assertThat(session().spool.unstrippedFolder().list()).hasSize(1);

        options.appVersion("fill");
        start();
        flush();
        stop();

        assertThat(theOom().has("stackTrace")).isTrue();
        String dead = server.batches().get(0).at("/session/id").asString();
        assertThat(server.dumps()).singleElement().satisfies(dump -> {
            assertThat(dump.uri().getQuery()).endsWith("&sessionId=" + dead + "&trigger=oom");
            assertThat(dump.body().length).isGreaterThan(20 << 20);
        });
        assertThat(session().spool.unstrippedFolder()).isEmptyDirectory();
    }

    @Test
    void noSecretOfARealHeapLeaves() throws Exception {
        // As a dump has them: a wide string's characters have a zero beside each.
        List<String> secrets = List.of(
                "a literal",
                "A BUILT STRING",
                "BYTES OF A KEY",
                "P\0I\0N\0 \0C\0O\0D\0E",
                "W\0I\0D\0E\0 \0T\0E\0X\0T",
                "THREAD OF A USER",
                "BOXEDLON",
                "BOXEDDBL",
                "OWNFIELD",
                "INHERITD",
                "STATICFD",
                "LONGARRY",
                server.url());
        assertThat(exitCode(launch("secrets", "Serial"))).isZero();

        String whole = Files.readString(folder.resolve("dump.hprof"), ISO_8859_1);
        String sent = new String(server.dumps().get(0).body(), ISO_8859_1);
        assertThat(secrets).allMatch(whole::contains).noneMatch(sent::contains);
        assertThat(sent.contains("SecretsApp$Child")).isTrue();
    }

    @Test
    void stripsADumpOfALargeAppInASmallHeap() throws Exception {
        TestHprof large = new TestHprof(4, new Random(1));
        List<Field> fields = Collections.nCopies(8, new Field("field", TestHprof.INT, false));
        for (int i = 0; i < 50_000; i++) {
            large.instance(large.type("Class" + i, null, List.of(), fields));
        }
        large.array(TestHprof.BYTE, TestHprof.SECRET.repeat(1 << 20).getBytes(ISO_8859_1), false);
        large.writeTo(folder.resolve("dump.hprof"));
        heap = "-Xmx20m";
        assertThat(exitCode(launch("upload", "Serial"))).isZero();

        assertThat(Arrays.mismatch(server.dumps().get(0).body(), large.stripped()))
                .isNegative();
    }

    @Test
    void processesThatShareAFolderSendEverythingOnce() throws Exception {
        List<Process> apps = List.of(launch("busy", "Serial"), launch("busy", "Serial"), launch("busy", "Serial"));
        for (Process app : apps) {
            assertThat(exitCode(app)).isZero();
        }
        send(session());

        Map<JsonNode, JsonNode> stored = new HashMap<>();
        server.batches().forEach(batch -> stored.put(batch.get("batchId"), batch));
        // Each may exit between an answer and deleting its batch, which then comes again under the same id.
        assertThat(server.batches().size() - stored.size()).isLessThanOrEqualTo(apps.size());
        assertThat(stored.values().stream()
                        .flatMap(batch -> batch.path("leakReports").valueStream()))
                .hasSize(3 * ChildApp.LEAKS)
                .doesNotHaveDuplicates();
        assertThat(stored.values().stream()
                        .map(batch -> batch.at("/session/id"))
                        .distinct())
                .hasSize(3);
        assertThat(stored.values().stream()
                        .map(batch -> batch.at("/device/installId"))
                        .distinct())
                .hasSize(1);
        assertThat(session().spool.list("")).allMatch(file -> file.length() == 0);
    }

    @Test
    void aKilledProcessLosesNoReadingAndALiveOneKeepsItsJournal() throws Exception {
        Process app = launch("idle", "Serial");
        Session other = session();
        await().atMost(PATIENCE).ignoreExceptions().until(() -> {
            List<File> files = other.spool.list(Spool.BATCH);
            return files.size() == 1 && Files.readString(files.get(0).toPath()).contains("Last");
        });
        send(other);
        assertThat(server.batches().toString()).doesNotContain("Last");

        app.destroyForcibly().waitFor();
        send(other);
        assertThat(server.batches().toString()).contains("Last");
    }

    @ParameterizedTest
    @ValueSource(strings = {"G1", "Z"})
    void reportsACollectionOnce(String collector) throws Exception {
        Process app = launch("collect", collector);
        await().atMost(PATIENCE).until(() -> {
            app.getOutputStream().write(1);
            app.getOutputStream().flush();
            return !explicitCollections().isEmpty();
        });
        app.getOutputStream().close();
        assertThat(exitCode(app)).isZero();

        assertThat(explicitCollections()).singleElement().satisfies(gc -> {
            assertThat(gc.get("usedAfterBytes").asLong())
                    .isBetween(500_000L, gc.get("heapSizeBytes").asLong());
            assertThat(gc.get("heapSizeBytes").asLong()).isLessThanOrEqualTo(32L << 20);
            assertThat(gc.get("pauseMicros").asLong())
                    .isBetween(0L, gc.get("totalMicros").asLong());
        });
    }

    private List<JsonNode> explicitCollections() {
        return server.events("gcEvents").stream()
                .filter(gc -> gc.get("cause").asString().equals("System.gc()"))
                .toList();
    }

    /** A death between the server's answer and the file's deletion repeats a batch, so repeats count once. */
    private JsonNode theOom() {
        List<JsonNode> ooms = server.events("ooms").stream().distinct().toList();
        assertThat(ooms).hasSize(1);
        assertThat(ooms.get(0).get("message").asString()).startsWith("Java heap space");
        assertThat(ooms.get(0).get("fatal").asBoolean()).isTrue();
        return ooms.get(0);
    }

    /** The class path shows that the SDK needs nothing but itself. */
    private Process launch(String scenario, String collector) throws IOException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        heap,
                        "-XX:+Use" + collector + "GC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        "target/classes" + File.pathSeparator + "target/test-classes",
                        ChildApp.class.getName(),
                        scenario,
                        server.url(),
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("output").toFile()))
                .start();
        children.add(child);
        return child;
    }

    private int exitCode(Process child) throws Exception {
        assertThat(child.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as(Files.readString(folder.resolve("output")))
                .isTrue();
        return child.exitValue();
    }
}
