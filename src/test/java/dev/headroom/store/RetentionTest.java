package dev.headroom.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RetentionTest {
    @Test
    void rawDataGoesAfterThirtyDaysAndTheRestAfterThirteenMonths() {
        try (var server = new TestServer(TestDatabase.create())) {
            TestApp app = server.newApp();
            long start = System.currentTimeMillis() - 1000;
            app.store(
                    new TestBatch("healthy").startedAt(start).snapshotMib(128),
                    new TestBatch("dead")
                            .startedAt(start)
                            .snapshotMib(250)
                            .oom()
                            .set("device.installId", "a"));
            server.rollUp();

            server.age(Duration.ofDays(29));
            assertThat(app.get("sessions/healthy").get("heapSnapshots")).hasSize(1);

            server.age(Duration.ofDays(3));
            assertThat(server.count("batches")).isZero();
            app.refused("sessions/healthy", 404);
            assertThat(app.get("sessions/dead").get("ooms")).hasSize(1);
            // A straggler must not count its expired session again.
            app.store(new TestBatch("healthy")
                    .startedAt(start)
                    .event("heapSnapshots", "at", server.clock().millis(), "usedBytes", 1));
            server.rollUp();
            JsonNode rate = app.groups("oom-rate?from=0").get(0);
            assertThat(List.of("sessions", "oomSessions", "affectedInstalls"))
                    .map(field -> rate.get(field).asInt())
                    .containsExactly(2, 1, 1);
            assertThat(app.groups("heap-utilization?from=0").at("/0/snapshots").asInt())
                    .isEqualTo(3);

            // No rollup has both, so only an answer that needs none can go back so far.
            String narrow = "?from=0&manufacturer=Acme&build=1";
            assertThat(app.refused("oom-rate" + narrow, 400)).contains("known together only");
            assertThat(app.get("ooms" + narrow).get("debugSessionsLeftOut").asInt())
                    .isZero();

            Instant lastDay = Instant.ofEpochMilli(start)
                    .atZone(ZoneOffset.UTC)
                    .plusMonths(13)
                    .minusDays(1)
                    .toInstant();
            server.age(Duration.between(server.clock().instant(), lastDay));
            assertThat(app.groups("oom-rate?from=0")).containsExactly(rate);
            assertThat(app.get("sessions/dead").get("ooms")).hasSize(1);

            // They go a whole month at a time.
            server.age(Duration.ofDays(35));
            assertThat(app.groups("oom-rate?from=0")).isEmpty();
            assertThat(server.count("sessions") + server.count("ooms")).isZero();
        }
    }
}
