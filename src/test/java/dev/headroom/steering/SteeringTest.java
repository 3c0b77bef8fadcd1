package dev.headroom.steering;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.dumps.TestDumps;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SteeringTest {
    private final TestServer server = TestServer.shared();
    private final TestApp app = server.newApp();

    @Test
    void anAdminLowersTheRateOrTurnsTheSdkOff() {
        assertThat(told(new TestBatch())).hasToString("{\"enabled\":true,\"wantsHeapGraphs\":true}");

        set(Map.of("sampleRate", 0.25));
        assertThat(told(new TestBatch()))
                .hasToString("{\"enabled\":true,\"sampleRate\":0.25,\"wantsHeapGraphs\":true}");
        assertThat(app.get("sdk-settings")).hasToString("{\"enabled\":true,\"sampleRate\":0.25,\"heapGraphs\":true}");

        set(Map.of("heapGraphs", false));
        assertThat(told(new TestBatch())).hasToString("{\"enabled\":true,\"wantsHeapGraphs\":false}");

        set(Map.of("enabled", false));
        assertThat(told(new TestBatch())).hasToString("{\"enabled\":false,\"wantsHeapGraphs\":false}");
        assertThat(server.newApp().post(new TestBatch()).ok().at("/sdk/enabled").asBoolean())
                .isTrue();
    }

    @Test
    void aSilentSdkAsksWithoutBecomingASession() {
        String path = "/api/v1/sdk-instructions";
        set(Map.of("enabled", false, "sampleRate", 0.5));

        assertThat(app.api().send("GET", path, app.key(), null).ok())
                .hasToString("{\"sdk\":{\"enabled\":false,\"sampleRate\":0.5,\"wantsHeapGraphs\":false}}");
        assertThat(app.get("sessions").get("sessions")).isEmpty();
        app.api().admin("GET", path, null).problem(403);
    }

    @Test
    void refusesABadRateAndAnIngestKey() {
        assertThat(app.api()
                        .admin("PUT", app.path("sdk-settings"), Map.of("sampleRate", 25))
                        .problem(400))
                .contains("from 0 to 1");
        app.api().send("PUT", app.path("sdk-settings"), app.key(), Map.of()).problem(403);
    }

    @Test
    void aFullQuotaStopsOneVersionOnOneClass() {
        captures(GraphQuota.A_PERIOD - 1, "DONE", Duration.ZERO, null);
        assertThat(wanted(new TestBatch())).isTrue();

        captures(1, "DONE", Duration.ZERO, null);
        assertThat(wanted(new TestBatch())).isFalse();
        assertThat(wanted(new TestBatch().version("1.1"))).isTrue();
        assertThat(wanted(new TestBatch().limitMib(512))).isTrue();
    }

    @Test
    void neitherJunkNorOnePhoneFillsTheQuota() {
        captures(200, "FAILED", Duration.ZERO, null);
        captures(100, "DONE", Duration.ZERO, "looping");

        assertThat(wanted(new TestBatch())).isTrue();
    }

    @Test
    void aFewFreshGraphsAreWantedEachDay() {
        captures(GraphQuota.A_PERIOD, "DONE", Duration.ofDays(2), null);
        assertThat(wanted(new TestBatch())).isTrue();

        captures(GraphQuota.A_DAY, "DONE", Duration.ZERO, null);
        assertThat(wanted(new TestBatch())).isFalse();
    }

    @Test
    void whereManyDieOnlySomeInstallsAreAskedAndAlwaysTheSame() {
        IntStream.range(0, 32).forEach(i -> app.store(new TestBatch().oom()));
        server.rollUp();
        captures(GraphQuota.A_PERIOD, "DONE", Duration.ofDays(2), null);
        server.bean(Steering.class).refresh();

        // Two graphs are missing, for which 8 of the 32 deaths are needed.
        assertThat(askedOf100()).hasSizeBetween(12, 38).isEqualTo(askedOf100());
    }

    @Test
    void aFloodOfCapturesIsTurnedAwayForGood() {
        captures(120, "DONE", Duration.ZERO, null);
        byte[] junk = {1};

        assertThat(TestDumps.post(app, TestDumps.FROM_256M + "&trigger=oom", junk)
                        .problem(403))
                .contains("no more are needed");
        assertThat(TestDumps.post(app, TestDumps.FROM_256M + "&trigger=manual", junk)
                        .status())
                .isEqualTo(202);
    }

    private int[] askedOf100() {
        return IntStream.range(0, 100)
                .filter(install -> told(new TestBatch().set("device.installId", "install-" + install))
                        .get("wantsHeapGraphs")
                        .asBoolean())
                .toArray();
    }

    private void set(Map<String, ?> settings) {
        app.put("sdk-settings", settings);
    }

    private JsonNode told(TestBatch batch) {
        return app.post(batch).ok().get("sdk");
    }

    private boolean wanted(TestBatch batch) {
        server.bean(Steering.class).refresh();
        return told(batch).get("wantsHeapGraphs").asBoolean();
    }

    /** Only the jobs' rows, since each real analysis costs a JVM's start. */
    private void captures(int count, String status, Duration age, String install) {
        server.jdbc()
                .sql("""
                        insert into heap_dumps (id, app_number, status, received_at, finished_at, uploaded_bytes, attempts,
                                                device_class, app_version, trigger, install_id)
                        select gen_random_uuid(), number, ?, now() - ? * interval '1 h', now(), 1, 1, '256M', '1.0', 'oom', ?
                        from apps, generate_series(1, ?) where id = ?""")
                .params(status, age.toHours(), install, count, app.id())
                .update();
    }
}
