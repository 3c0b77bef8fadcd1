package dev.headroom.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CapsTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();
    private final long hour = Instant.now()
            .minus(1, ChronoUnit.HOURS)
            .truncatedTo(ChronoUnit.HOURS)
            .toEpochMilli();

    @Test
    void valuesPastTheCapRollUpAsOtherAndRawRowsKeepTheTruth() {
        long start = System.currentTimeMillis() - 3_600_000;
        int cap = Cap.ENVIRONMENT.values;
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
    void aReleaseThatComesAfterADayOfJunkIsCountedWhole() {
        IntStream.range(0, 2 * Cap.APP_VERSION.values)
                .parallel()
                .forEach(i -> app.store(session("junk" + i).version("junk" + i)));
        server.rollUp();

        // Its first session finds the cap full, and dies while it is still counted as "other".
        app.store(session("r0").version("2.0").snapshotMib(100));
        server.rollUp();
        app.store(session("r0").snapshotMib(250).oom());
        server.rollUp();
        assertThat(app.groups("oom-rate?appVersion=2.0")).isEmpty();
        for (int i = 1; i < 10; i++) {
            app.store(session("r" + i).version("2.0").snapshotMib(100));
            server.rollUp();
        }

        JsonNode release = app.groups("oom-rate?appVersion=2.0").get(0);
        assertThat(List.of("sessions", "oomSessions", "affectedInstalls"))
                .map(field -> release.get(field).asInt())
                .containsExactly(10, 1, 1);
        JsonNode heap = app.groups("heap-utilization?appVersion=2.0").get(0);
        assertThat(heap.get("snapshots").asInt()).isEqualTo(11);
        assertThat(heap.at("/sessionPeak/shareOver80").asDouble()).isEqualTo(0.1);
        assertThat(app.groups("oom-rate?appVersion=other").at("/0/sessions").asInt())
                .isEqualTo(Cap.APP_VERSION.values);
        assertThat(app.groups("heap-utilization?appVersion=other")).isEmpty();
        assertThat(server.api().get("/metrics/fleet").body())
                .contains("headroom_cap_full{app=\"" + app.id() + "\",dimension=\"appVersion\"} 1");
    }

    @Test
    void anAttributeWithAValueForEachUserKeepsNoFlagOut() {
        int users = Cap.ATTRIBUTE.values + 20;
        IntStream.range(0, users)
                .parallel()
                .forEach(i -> app.store(session("u" + i).set("session.attributes", Map.of("user", "u" + i))));
        server.rollUp();
        for (int i = 0; i < 6; i++) {
            app.store(session("f" + i).set("session.attributes", Map.of("flag", "on", "user", "f" + i)));
            server.rollUp();
        }

        assertThat(app.groups("oom-rate?groupBy=attribute.flag").valueStream())
                .map(group -> group.get("attribute.flag").asString() + " " + group.get("sessions"))
                .containsExactly("on 6", "unknown " + users);
        assertThat(app.groups("oom-rate?attribute.user=other").at("/0/sessions").asInt())
                .isEqualTo(26);
    }

    @Test
    void aBusyCauseGetsInAfterJunkAndADebugBuildIsNeverOther() {
        var junk = session("junk");
        IntStream.range(0, 70).forEach(i -> junk.event("gcEvents", "cause", "c" + i, "pauseMicros", 1));
        app.store(junk);
        IntStream.range(0, Cap.ENVIRONMENT.values)
                .forEach(i -> app.store(session("e" + i).set("app.environment", "e" + i)));
        server.rollUp();
        for (int i = 0; i < 3; i++) {
            app.store(session("junk").event("gcEvents", "cause", "Alloc", "pauseMicros", 1));
            server.rollUp();
        }
        app.store(session("debug").set("app.environment", "debug").oom());
        server.rollUp();

        assertThat(app.groups("gc").at("/0/byCause/Alloc").asInt()).isEqualTo(3);
        assertThat(app.groups("oom-rate").at("/0/oomSessions").asInt()).isZero();
    }

    /** All in one hour, and so on one day. */
    private TestBatch session(String id) {
        return new TestBatch(id).startedAt(hour).set("device.installId", id);
    }
}
