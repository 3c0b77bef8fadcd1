package dev.headroom.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AccessTest {
    private final TestServer server = TestServer.shared();
    private final Api api = server.api();
    private final TestApp app = api.newApp();

    @Test
    void healthAndTheApiDescriptionAreOpen_butReportsMetricsAndIngestAreNot() {
        for (String path : List.of(
                "/actuator/health/readiness", "/actuator/health/liveness", "/v3/api-docs", "/swagger-ui/index.html")) {
            assertThat(api.send("GET", path, null, null).status()).as(path).isEqualTo(200);
        }
        for (String path : List.of(
                "/api/v1/apps",
                app.path("oom-rate"),
                "/metrics/fleet",
                "/actuator/prometheus",
                "/actuator",
                "/anything")) {
            assertThat(api.send("GET", path, null, null).problem(401)).contains("Bearer");
            assertThat(api.send("GET", path, "wrong", null).problem(401)).contains("unknown");
            api.send("GET", path, app.key(), null).problem(403);
        }
        api.send("POST", "/api/v1/batches", null, new TestBatch()).problem(401);
        api.admin("POST", "/api/v1/batches", new TestBatch()).problem(403);
    }

    @Test
    void aReadTokenReadsUntilItIsRevoked() {
        JsonNode made = api.admin("POST", "/api/v1/read-tokens", Map.of("name", "Grafana"))
                .ok();
        String token = made.get("secret").asString();
        api.send("GET", app.path("oom-rate"), token, null).ok();
        api.send("GET", app.path("keys"), token, null).problem(403);
        api.send("GET", "/api/v1/read-tokens", token, null).problem(403);
        api.send("POST", "/api/v1/apps", token, Map.of("id", "x")).problem(403);
        api.send("POST", "/api/v1/batches", token, new TestBatch()).problem(403);
        assertThat(api.get("/api/v1/read-tokens").body()).contains("Grafana").doesNotContain(token);

        api.admin("DELETE", "/api/v1/read-tokens/" + made.get("id").asString(), null)
                .ok();
        api.send("GET", app.path("oom-rate"), token, null).problem(401);
    }

    @Test
    void keysRotateAndAreStoredHashed() {
        var rotated = new TestApp(
                api,
                app.id(),
                api.admin("POST", app.path("keys"), null).ok().get("secret").asString());
        app.store(new TestBatch());
        String first = app.get("keys").at("/keys/0/id").asString();
        api.admin("DELETE", api.newApp().path("keys/" + first), null).problem(404);
        app.delete("keys/" + first);

        app.post(new TestBatch()).problem(401);
        rotated.store(new TestBatch());
        assertThat(server.jdbc()
                        .sql("select string_agg(c::text, '') from credentials c")
                        .query(String.class)
                        .single())
                .doesNotContain(rotated.key());
    }

    @Test
    void oneAppsKeyCannotTouchAnothersSession() {
        app.store(new TestBatch("same").set("batchId", "1"));
        TestApp other = api.newApp();
        assertThat(other.post(new TestBatch("same").set("batchId", "1").oom())
                        .ok()
                        .get("stored")
                        .asInt())
                .isOne();
        assertThat(app.get("sessions/same").get("ooms")).isEmpty();
    }

    @Test
    void badAppsAreRefusedWithTheCause() {
        assertThat(api.admin("POST", "/api/v1/apps", Map.of("id", app.id())).problem(409))
                .contains("exists");
        assertThat(api.admin("POST", "/api/v1/apps", Map.of("id", "a/b")).problem(400))
                .contains("letters");
        assertThat(api.admin("POST", "/api/v1/apps", "{").problem(400)).contains("JSON");
        assertThat(api.get("/api/v1/apps/none/oom-rate").problem(404)).contains("no app none");
    }

    @Test
    void theOperatorSetsAnAppsRateLimit() {
        app.put("rate-limit", Map.of("batchesPerSecond", 1));
        Api.Response refused = Stream.generate(() -> app.post(new TestBatch()))
                .limit(50)
                .filter(response -> response.status() != 200)
                .findFirst()
                .orElseThrow();
        assertThat(refused.problem(429)).contains("1 batches a second");
        assertThat(refused.headers().firstValue("Retry-After")).isPresent();
        api.newApp().store(new TestBatch(), new TestBatch(), new TestBatch());
    }
}
