package dev.headroom.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.query.Dimension;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CapsTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void valuesPastTheCapRollUpAsOtherAndRawRowsKeepTheTruth() {
        long start = System.currentTimeMillis() - 3_600_000;
        int cap = Dimension.ENVIRONMENT.cap;
        for (int i = 0; i < cap + 4; i++) {
            app.store(new TestBatch("s" + i)
                    .startedAt(start)
                    .set("app.environment", "e" + i)
                    .set("device.installId", "i" + i));
            server.rollUp();
        }
        // The death arrives after its session was counted, and must find the same group.
        app.store(new TestBatch("s" + cap).oom(), new TestBatch("s0").oom());
        server.rollUp();

        assertThat(app.groups("oom-rate?groupBy=environment")).hasSize(cap + 1);
        JsonNode other =
                app.groups("oom-rate?groupBy=environment&environment=other").get(0);
        assertThat(List.of("sessions", "oomSessions", "affectedInstalls"))
                .map(field -> other.get(field).asInt())
                .containsExactly(4, 1, 1);
        assertThat(app.groups("oom-rate?environment=e0")
                        .at("/0/affectedInstalls")
                        .asInt())
                .isOne();
        assertThat(app.get("sessions/s" + cap).get("environment").asString()).isEqualTo("e" + cap);
    }

    @Test
    void gcCausesAreCappedToo() {
        var batch = new TestBatch()
                .startedAt(Instant.now().truncatedTo(ChronoUnit.HOURS).toEpochMilli());
        IntStream.range(0, 70).forEach(i -> batch.event("gcEvents", "cause", "c" + i, "pauseMicros", 1));
        app.store(batch);
        server.rollUp();
        JsonNode byCause = app.groups("gc").at("/0/byCause");
        assertThat(byCause).hasSize(65);
        assertThat(byCause.get("other").asInt()).isEqualTo(6);
    }

    @Test
    void aHugePastMovesWholeWhenItsSessionComesToTheForeground() {

        for (int number = 0; number < 12; number++) {
            var batch = new TestBatch("long");
            for (int i = 0; i < 5000; i++) {
                batch.event("heapSnapshots", "usedBytes", i, "screen", number + "/" + i);
            }
            app.store(batch);
        }
        app.store(new TestBatch("long").event("heapSnapshots", "usedBytes", 1, "foreground", true));
        server.rollUp();

        assertThat(app.groups("heap-utilization?groupBy=foreground").findValuesAsString("snapshots"))
                .containsExactly("60001");
    }
}
