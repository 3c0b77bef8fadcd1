package dev.headroom.dumps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.hprof.AndroidDump;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.util.unit.DataSize;
import tools.jackson.databind.JsonNode;

/** Simulated dumps, and the calls that upload them. */
public final class TestDumps {
    public static final String FROM_256M = "appVersion=1.0&growthLimitBytes=268435456";

    static final int QUEUE_MIB = Uploads.MAX_AT_ONCE_PER_APP + 2;

    private static TestServer withoutWorkers;

    private TestDumps() {}

    /** A server with few threads and an empty queue, whose jobs wait until a test takes them. */
    static synchronized TestServer withoutWorkers() {
        if (withoutWorkers == null) {
            withoutWorkers = new TestServer(
                    TestDatabase.create(),
                    "headroom.dumps.workers=0",
                    "headroom.dumps.queue-limit=" + QUEUE_MIB + "MB",
                    "server.tomcat.threads.max=4",
                    "server.tomcat.threads.min-spare=1");
            TestDatabase.onExit(withoutWorkers);
        }
        withoutWorkers.jdbc().sql("delete from heap_dumps").update();
        return withoutWorkers;
    }

    public static byte[] of(int apiLevel, Consumer<AndroidDump> content) {
        try {
            Path file = Files.createTempFile("simulated", ".hprof");
            try {
                try (var dump = new AndroidDump(file, apiLevel)) {
                    content.accept(dump);
                }
                return Files.readAllBytes(file);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code com.example.Tracker.last} holds a destroyed activity, which holds so many bytes. */
    public static byte[] leaking(int bytes) {
        return of(
                34,
                dump -> dump.statics("com.example.Tracker", Map.of("last", dump.destroyedActivity(dump.bytes(bytes)))));
    }

    /** So many messages wait, each with a callback of this class that has captured a destroyed activity. */
    public static Consumer<AndroidDump> posting(String callbackClass, int messages) {
        return dump -> {
            dump.type(callbackClass, AndroidDump.OBJECT, "this$0");
            long next = 0;
            for (int i = 0; i < messages; i++) {
                long callback = dump.object(callbackClass, "this$0", dump.destroyedActivity(dump.bytes(50_000)));
                next = dump.object("android.os.Message", "callback", callback, "next", next);
            }
            dump.statics(
                    "android.os.Looper", Map.of("sQueue", dump.object("android.os.MessageQueue", "mMessages", next)));
        };
    }

    public static Api.Response post(TestApp app, String query, byte[] dump, String... headers) {
        return app.api().send("POST", "/api/v1/heap-dumps?" + query, app.key(), dump, headers);
    }

    /** Returns the dump's id. */
    public static String upload(TestApp app, String query, byte[] dump) {
        Api.Response response = post(app, query, dump, "Content-Type", "application/octet-stream");
        assertThat(response.status()).as(response.body()).isEqualTo(202);
        return response.json().get("id").asString();
    }

    /** Waits until the dump is done or has failed. */
    public static JsonNode finished(TestApp app, String id) {
        return await().atMost(Duration.ofMinutes(3))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .until(() -> app.get("heap-dumps/" + id), dump -> dump.has("finishedAt"));
    }

    public static JsonNode done(TestApp app, String id) {
        JsonNode dump = finished(app, id);
        assertThat(dump.get("status").asString()).as(dump.toString()).isEqualTo("done");
        return dump;
    }

    static DumpSettings settings(int heapMib, Duration timeout) {
        return new DumpSettings(
                DataSize.ofGigabytes(1), DataSize.ofGigabytes(1), 1, DataSize.ofMegabytes(heapMib), timeout);
    }

    /** Waits until {@code parent} has started an analysis. */
    static ProcessHandle awaitChild(ProcessHandle parent) {
        return await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(
                        () -> parent.children()
                                .filter(child ->
                                        child.info().commandLine().orElse("").contains("+SuppressFatalErrorMessage"))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }
}
