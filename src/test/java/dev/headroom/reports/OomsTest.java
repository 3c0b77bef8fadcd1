package dev.headroom.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OomsTest {
    private final TestApp app = TestServer.shared().newApp();

    @Test
    void aFullHeapIsOneGroupWhateverLineFailed() {
        app.store(
                oom(oom(new TestBatch(), 16, "Feed.bind(Feed.kt:1)", false), 32, "Cart.add(Cart.kt:2)", false),
                oom(new TestBatch("dead").set("device.apiLevel", 34), 4096, "Json.read(Json.kt:3)", true),
                new TestBatch().event("ooms", "message", "Java heap space", "fatal", false),
                oom(new TestBatch().limitMib(512), 16, "Feed.bind(Feed.kt:1)", false));

        JsonNode groups = app.groups("ooms");
        assertThat(groups).hasSize(3);
        JsonNode worst = groups.get(0);
        assertThat(Stream.of("kind", "deviceClass", "screen", "reports", "sessions", "fatalSessions", "requestedBytes")
                        .map(field -> worst.get(field).asString()))
                .containsExactly("heap_exhausted", "256M", "Feed", "3", "2", "1", "32");
        assertThat(worst.has("frames")).isFalse();
        assertThat(worst.at("/sample/sessionId").asString()).isEqualTo("dead");
        assertThat(worst.at("/sample/message").asString()).startsWith("Failed to allocate a 4096 byte");
        assertThat(worst.at("/sample/stackTrace").asString()).contains("Json.read");
        assertThat(app.groups("ooms?groupBy=").findValuesAsString("reports")).containsExactly("4", "1");
        assertThat(app.groups("ooms?apiLevel=34").findValuesAsString("reports")).containsExactly("1");
        assertThat(app.groups("ooms?interval=day").get(0).has("at")).isTrue();
    }

    @Test
    void largeAllocationsAreSplitByStackButNotByLineNumber() {
        app.store(
                oom(new TestBatch(), 90_000_000, "Images.load(Images.kt:10)", true),
                oom(new TestBatch().version("2.0"), 80_000_000, "Images.load(Images.kt:14)", true),
                oom(new TestBatch(), 70_000_000, "Json.read(Json.kt:3)", true),
                new TestBatch().oom());

        assertThat(app.groups("ooms?kind=large_allocation").findValues("frames"))
                .map(JsonNode::toString)
                .containsExactly("[\"com.example.Images.load\"]", "[\"com.example.Json.read\"]");
        JsonNode first = app.get("ooms?limit=1");
        assertThat(first.get("totalGroups").asInt()).isEqualTo(3);
        assertThat(first.get("groups").findValuesAsString("sessions")).containsExactly("2");
        assertThat(app.api().get(app.path("ooms?kind=big")).problem(400)).contains("large_allocation");
    }

    @Test
    void logcatFilesAndOtherTimesAreLeftOut() {
        app.api()
                .admin("POST", app.path("logcat"), "E/AndroidRuntime(1): java.lang.OutOfMemoryError: Java heap space")
                .ok();
        app.store(new TestBatch()
                .startedAt(System.currentTimeMillis() - TimeUnit.DAYS.toMillis(9))
                .oom());

        assertThat(app.groups("ooms")).isEmpty();
        assertThat(app.groups("ooms?from=0").findValuesAsString("reports")).containsExactly("1");
    }

    private static TestBatch oom(TestBatch batch, long bytes, String frame, boolean fatal) {
        String stack =
                "java.lang.OutOfMemoryError: Failed to allocate a %d byte allocation with 8 free bytes and 8B until OOM\n\tat com.example.%s\n"
                        .formatted(bytes, frame);
        return batch.event("ooms", "stackTrace", stack, "fatal", fatal, "screen", "Feed");
    }
}
