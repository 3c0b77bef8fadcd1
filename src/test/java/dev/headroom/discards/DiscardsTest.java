package dev.headroom.discards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.apps.App;
import dev.headroom.rollup.Cap;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DiscardsTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void goodBatchesLeaveNothing() {
        app.store(new TestBatch().snapshotMib(10).oom());

        assertThat(discards()).isEmpty();
    }

    @Test
    void eachReasonIsCountedWhateverItsFiguresAndARepeatedBatchCountsOnce() {
        TestBatch batch = new TestBatch()
                .set("session.colour", "red")
                .snapshotMib(10)
                .snapshotMib(9000)
                .snapshotMib(9001);
        app.post(batch).ok();
        app.post(batch).ok();
        app.post("{").problem(400);
        discards();
        app.post(new TestBatch().snapshotMib(9002)).ok();

        JsonNode discards = discards();

        assertThat(discards.findValuesAsString("kind")).containsExactly("rejected", "ignored", "refused");
        assertThat(discards.findValuesAsString("count")).containsExactly("3", "1", "1");
        assertThat(discards.at("/0/reason").asString()).startsWith("heapSnapshots[0]: usedBytes is over");
        assertThat(discards.at("/1/reason").asString()).contains("session.colour");
    }

    @Test
    void aRateLimitIsToldApartFromOtherRefusals() {
        app.put("rate-limit", Map.of("batchesPerSecond", 1));

        await().until(() -> app.post(new TestBatch()).status() == 429);

        assertThat(discards().findValuesAsString("kind")).containsExactly("rate_limited");
    }

    @Test
    void junkIsBoundedAndHidesNeitherACommonFaultNorANewOne() {
        Discards counts = server.bean(Discards.class);
        App row = server.stored(app);
        counts.note(row, Discard.Kind.IGNORED, "common", 1000);
        for (int wave = 0; wave < 3; wave++) {
            for (int i = 0; i < 200; i++) {
                counts.note(row, Discard.Kind.IGNORED, "junk\0" + (char) ('a' + wave) + "x".repeat(i), 2);
            }
            counts.save();
        }
        counts.note(row, Discard.Kind.IGNORED, "new", 1);

        assertThat(discards().findValuesAsString("reason"))
                .hasSizeLessThanOrEqualTo(50)
                .contains("common", "new");
    }

    @Test
    void fullCapsAreNamed() {
        var pastACap = new TestBatch();
        IntStream.rangeClosed(0, Cap.GC_CAUSE.values)
                .forEach(i -> pastACap.event("gcEvents", "cause", "c" + i, "pauseMicros", 1));
        app.store(pastACap);
        server.rollUp();

        assertThat(app.get("discards").get("cappedDimensions").findValuesAsString("dimension"))
                .containsExactly("cause");
    }

    private JsonNode discards() {
        server.bean(Discards.class).save();
        return app.get("discards").get("discards");
    }
}
