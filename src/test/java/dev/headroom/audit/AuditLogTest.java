package dev.headroom.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.dumps.TestDumps;
import dev.headroom.notifications.Receiver;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AuditLogTest {
    private final TestServer server = TestServer.shared();
    private final Api api = server.api();
    private final TestApp app = api.newApp();

    @Test
    void itSaysWhoChangedWhatAndLeavesOutReadsRefusalsAndTelemetry() {
        JsonNode token = api.admin("POST", app.path("tokens"), Map.of("name", "CI", "role", "maintainer"))
                .ok();
        String secret = token.get("secret").asString();
        api.send("PUT", app.path("mappings/1.0%2Fbeta?build=7"), secret, "com.example.Cart -> a.a:\n")
                .ok();
        api.send("GET", app.path("mappings"), secret, null).ok();
        api.send("POST", app.path("keys"), secret, null).problem(403);
        api.admin("POST", app.path("tokens"), Map.of("role", "owner")).problem(400);
        app.store(new TestBatch());
        api.newApp();

        JsonNode entries = app.get("audit-log").get("entries");

        assertThat(entries)
                .map(AuditLogTest::line)
                .containsExactly(
                        "%s PUT %s 200 {\"build\":\"7\"}"
                                .formatted(token.get("id").asString(), app.path("mappings/1.0%2Fbeta")),
                        "admin-token POST %s 201 {\"id\":%s,\"name\":\"CI\",\"role\":\"maintainer\"}"
                                .formatted(app.path("tokens"), token.get("id")),
                        "admin-token POST /api/v1/apps 201 {\"id\":\"%s\"}".formatted(app.id()));
        assertThat(entries.at("/0/callerName").asString()).isEqualTo("CI");
    }

    @Test
    void itHoldsNoSecretNoNoteAndNoInstallsId() {
        String key =
                api.admin("POST", app.path("keys"), null).ok().get("secret").asString();
        app.store(new TestBatch().set("device.installId", "private-install").leak(Bug.CART_SINGLETON.trace(1)));
        server.rollUp();
        String leak = app.worstLeak("signature");
        app.markLeak(leak, "ignored", "note", "private-note");
        app.delete("installs/private-install");

        String signing;
        try (var receiver = new Receiver()) {
            JsonNode webhook = receiver.addTo(app, "slack");
            signing = webhook.get("secret").asString();
            app.delete("webhooks/" + webhook.get("id").asString());
        }

        assertThat(app.get("audit-log").toString())
                .contains("\"note\":\"…\",\"status\":\"ignored\"", "installs/{installId}", "\"sessions\":\"1\"")
                .doesNotContain(key, app.key(), signing, Receiver.SECRET_PATH, "private-");
    }

    @Test
    void anUploadThatEndsAfterItsControllerGetsItsStatus() {
        api.admin("POST", app.path("heap-dumps"), TestDumps.leaking(3)).ok();

        await().untilAsserted(() -> assertThat(line(app.get("audit-log").at("/entries/0")))
                .isEqualTo("admin-token POST " + app.path("heap-dumps") + " 202 {}"));
    }

    @Test
    void itOutlivesAnAppButANewOneOfTheSameIdStartsAfresh() {
        api.admin("DELETE", "/api/v1/apps/" + app.id(), null).ok();
        api.newApp(app.id());

        assertThat(app.get("audit-log").get("entries")).hasSize(1);
        assertThat(api.get("/api/v1/audit-log").ok().get("entries"))
                .map(AuditLogTest::line)
                .contains("admin-token DELETE /api/v1/apps/" + app.id() + " 202 {}");
    }

    @Test
    void itComesInPagesAndExpiresWithTheRollups() {
        app.put("rate-limit", Map.of("batchesPerSecond", 5));
        JsonNode first = app.get("audit-log?limit=1");
        JsonNode second =
                app.get("audit-log?limit=1&cursor=" + first.get("next").asString());

        assertThat(first.at("/entries/0/details/batchesPerSecond").asString()).isEqualTo("5");
        assertThat(second.at("/entries/0/path").asString()).isEqualTo("/api/v1/apps");
        assertThat(second.has("next")).isFalse();

        server.jdbc()
                .sql(
                        "update audit_log set at = at - case method when 'PUT' then interval '12 months' else '15 months' end where app_id = ?")
                .param(app.id())
                .update();
        server.bean(AuditLog.class).expire();
        assertThat(server.jdbc()
                        .sql("select method from audit_log where app_id = ?")
                        .param(app.id())
                        .query(String.class)
                        .list())
                .containsExactly("PUT");
    }

    private static String line(JsonNode entry) {
        return Stream.of("callerId", "method", "path", "status")
                        .map(field -> entry.path(field).asString())
                        .collect(Collectors.joining(" "))
                + " " + entry.get("details");
    }
}
