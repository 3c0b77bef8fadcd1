package dev.headroom.ooms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import dev.headroom.text.Samples;
import java.util.List;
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
        assertThat(first.get("groups").values())
                .map(group -> group.get("sessions").asInt())
                .containsExactly(2);
        assertThat(app.refused("ooms?kind=big", 400)).contains("large_allocation");
    }

    @Test
    void oneThreadBugIsOneGroupWithItsScreensInside() {
        String stack = "java.lang.OutOfMemoryError: " + Samples.NO_THREAD + "\n\tat com.example.Sync.start(Sync.kt:1)";
        for (String screen : List.of("Cart", "Feed", "Feed", "Search")) {
            app.store(new TestBatch().set("app.build", screen).event("ooms", "stackTrace", stack, "screen", screen));
        }

        JsonNode group = app.groups("ooms").get(0);

        assertThat(app.groups("ooms")).hasSize(1);
        assertThat(group.get("fatalSessions").asInt()).isEqualTo(4);
        assertThat(group.has("screen")).isFalse();
        assertThat(group.get("screens").findValuesAsString("screen")).containsExactly("Feed", "Cart", "Search");
        assertThat(group.get("screens").findValuesAsString("fatalSessions")).containsExactly("2", "1", "1");
        assertThat(app.groups("ooms?build=Feed").at("/0/screen").asString()).isEqualTo("Feed");
    }

    @Test
    void anAnswerHoldsABoundedAmountOfStacks() {
        var batch = new TestBatch("loop");
        for (int i = 0; i < 40; i++) {
            oom(
                    batch,
                    90_000_000,
                    "Place" + i + ".load(A.kt:1)" + "\n\tat com.example.Deep.call(Deep.kt:1)".repeat(1700),
                    false);
        }
        app.store(batch);

        Api.Response answer = app.api().get(app.path("ooms?limit=500"));
        JsonNode groups = answer.ok().get("groups");

        assertThat(answer.body().length()).isLessThan(1_300_000);
        assertThat(groups.findValues("frames")).hasSize(40);
        assertThat(groups.at("/0/sample/stackTrace").asString()).contains("Failed to allocate a 90000000 byte");
        assertThat(groups.at("/39/sample/stackLeftOut").asBoolean()).isTrue();
        assertThat(app.api().get(app.path("sessions/loop")).body().length()).isLessThan(1_300_000);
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
        String stack = Samples.failedAllocation(bytes) + "\n\tat com.example." + frame + "\n";
        return batch.event("ooms", "stackTrace", stack, "fatal", fatal, "screen", "Feed");
    }
}
