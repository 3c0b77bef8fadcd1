package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A server, a spool folder, and the SDK's warnings. */
abstract class SdkFixture {
    private static final Logger LOGGER = Logger.getLogger("Headroom");

    final LoopbackServer server = new LoopbackServer();
    final HeadroomOptions options = new HeadroomOptions(server.url(), LoopbackServer.KEY);
    final List<String> warnings = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    TestPlatform platform;

    @BeforeEach
    void setUp() {
        platform = new TestPlatform(folder);
        LOGGER.setFilter(warning -> !warnings.add(warning.getMessage()));
        Log.warn("Not the last test's warning, which would not be repeated");
        warnings.clear();
    }

    @AfterEach
    void tearDown() throws InterruptedException {
        server.close();
        stop();
    }

    void start() {
        Headroom.start(options, () -> platform);
    }

    void flush() {
        assertThat(Headroom.flush(20_000)).as("flushed, with %s", warnings).isTrue();
    }

    void stop() throws InterruptedException {
        Headroom.stop();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("headroom-")) {
                thread.join(20_000);
                assertThat(thread.isAlive()).as(thread.getName()).isFalse();
            }
        }
    }

    /** A session without threads, for tests that run its parts themselves. */
    Session session() {
        return new Session(options, platform, new Attributes());
    }

    /** Sends what waits in the spool, as a process does at its launch. */
    static void send(Session session) {
        Sender.ofBatches(session, () -> {}).run();
        Sender.ofDumps(session).run();
    }

    static void spool(Session session, Line event) throws IOException {
        session.spool.add(UUID.randomUUID(), Spool.BATCH, (session.head().toString() + event.end()).getBytes(UTF_8));
    }

    static Line snapshot(long usedBytes) {
        return Line.of(Line.SNAPSHOT).number("at", 1).number("usedBytes", usedBytes);
    }

    static JsonNode json(Line line) {
        return LoopbackServer.JSON.readTree(line.end().toString().substring(1));
    }

    static JsonNode json(String text) {
        return LoopbackServer.JSON.readTree(text.replace('\'', '"'));
    }

    /** In the spool's folder and below, but for the ids, counts and instructions that it keeps of the install. */
    List<Path> filesWithContent() throws IOException {
        List<String> standing = List.of("install-id", Spool.INSTRUCTIONS, Spool.CAPTURE_QUOTA);
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(
                            path -> Files.isRegularFile(path) && path.toFile().length() > 0)
                    .filter(path -> !standing.contains(path.getFileName().toString()))
                    .toList();
        }
    }

    List<Long> usedBytesReceived() {
        return server.events("heapSnapshots").stream()
                .map(snapshot -> snapshot.get("usedBytes").asLong())
                .toList();
    }
}
