package dev.headroom.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class AppTokensTest {
    private final TestServer server = TestServer.shared();
    private final Api api = server.api();
    private final TestApp app = api.newApp();
    private final TestApp other = api.newApp();

    @Test
    void aTokenIsListedApartFromTheKeysAndWorksUntilItIsRevoked() {
        Api.Response made = api.admin("POST", app.path("tokens"), Map.of("name", "CI", "role", "maintainer"));
        String id = made.ok().get("id").asString();
        String token = made.json().get("secret").asString();

        assertThat(made.status()).isEqualTo(201);
        assertThat(api.send("GET", "/api/v1/me", token, null).ok())
                .isEqualTo(JsonMapper.shared()
                        .valueToTree(Map.of("id", id, "name", "CI", "apps", Map.of(app.id(), "maintainer"))));
        assertThat(app.get("tokens").get("tokens").toString())
                .contains(id, "maintainer")
                .doesNotContain(token);
        assertThat(app.get("keys").toString()).doesNotContain(id);
        api.admin("DELETE", app.path("keys/" + id), null).problem(404);
        api.admin("DELETE", other.path("tokens/" + id), null).problem(404);
        api.send("PUT", app.path("mappings/1.0"), token, "com.example.Cart -> a.a:\n")
                .ok();

        app.delete("tokens/" + id);
        api.send("GET", app.path("oom-rate"), token, null).problem(401);
    }

    @Test
    void aTokenIsAViewerOrAMaintainer() {
        for (String body : List.of("{}", "{\"role\": \"admin\"}", "{\"role\": \"owner\"}")) {
            assertThat(api.admin("POST", app.path("tokens"), body).problem(400)).contains("viewer or maintainer");
        }
    }

    @Test
    void listsAndMetricsShowOnlyTheCallersApp() {
        String token = app.newToken("viewer");
        api.admin("DELETE", "/api/v1/apps/" + api.newApp().id(), null).ok();

        assertThat(api.send("GET", "/api/v1/apps", token, null).ok().findValuesAsString("id"))
                .containsExactly(app.id());
        assertThat(api.send("GET", "/api/v1/deleted-apps", token, null).ok().get("deletedApps"))
                .isEmpty();
        assertThat(api.send("GET", "/metrics/fleet", token, null).body().lines())
                .filteredOn(line -> !line.startsWith("#"))
                .isNotEmpty()
                .allMatch(line -> line.contains("app=\"" + app.id() + "\""));
    }

    @Test
    void anothersAppLooksLikeOneThatDoesNotExist() {
        String token = app.newToken("maintainer");

        assertThat(api.send("GET", other.path("oom-rate"), token, null).problem(403))
                .isEqualTo(api.send("GET", "/api/v1/apps/none/oom-rate", token, null)
                        .problem(403));
    }

    @Test
    void anotherSpellingOfAPathOpensNothing() {
        String token = app.newToken("maintainer");

        for (String path : List.of(
                app.path("%6beys"),
                app.path("keys;a=b"),
                app.path("keys/"),
                app.path("sessions/../keys"),
                app.path("../" + other.id() + "/oom-rate"),
                "/api/v1/apps/" + other.id() + ";app=" + app.id() + "/oom-rate",
                "/api/v1/apps/" + app.id() + "%2F..%2F" + other.id() + "/oom-rate")) {
            assertThat(api.send("GET", path, token, null).status()).as(path).isIn(400, 403);
        }
    }

    @Test
    void aTokenEndsWithItsAppThoughANewOneTakesTheId() {
        String token = app.newToken("viewer");
        api.send("GET", app.path("oom-rate"), token, null).ok();

        api.admin("DELETE", "/api/v1/apps/" + app.id(), null).ok();
        api.newApp(app.id());

        api.send("GET", app.path("oom-rate"), token, null).problem(401);
    }
}
