package dev.headroom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import tools.jackson.databind.JsonNode;

/** One app on a running Headroom. */
public record TestApp(Api api, String id, String key) {
    public Api.Response post(Object batch, String... headers) {
        return api.send("POST", "/api/v1/batches", key, batch, headers);
    }

    /** Posts batches that must be taken whole. */
    public void store(TestBatch... batches) {
        for (TestBatch batch : batches) {
            assertThat(post(batch).ok().get("rejected")).isEmpty();
        }
    }

    /** The secret of a new token for this app. */
    public String newToken(String role) {
        return api.admin("POST", path("tokens"), Map.of("role", role))
                .ok()
                .get("secret")
                .asString();
    }

    public String path(String resource) {
        return "/api/v1/apps/" + id + "/" + resource;
    }

    public JsonNode get(String resource) {
        return api.get(path(resource)).ok();
    }

    /** Makes a change that must be accepted, as an admin. */
    public JsonNode put(String resource, Object body) {
        return api.admin("PUT", path(resource), body).ok();
    }

    public JsonNode groups(String report) {
        return get(report).get("groups");
    }

    /** The same app, through another replica or after a restart. */
    public TestApp on(Api other) {
        return new TestApp(other, id, key);
    }
}
