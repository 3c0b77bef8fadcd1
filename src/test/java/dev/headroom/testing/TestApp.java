package dev.headroom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /** The same, many at once, so that they share commits. */
    public void storeAll(List<TestBatch> batches) {
        ExecutorService senders = Executors.newFixedThreadPool(16);
        try {
            CompletableFuture.allOf(batches.stream()
                            .map(batch -> CompletableFuture.runAsync(() -> store(batch), senders))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } finally {
            senders.shutdown();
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

    /** Asks for something that must be refused with this status, and returns the cause. */
    public String refused(String resource, int status) {
        return api.get(path(resource)).problem(status);
    }

    /** Makes a change that must be accepted, as an admin. */
    public JsonNode put(String resource, Object body) {
        return api.admin("PUT", path(resource), body).ok();
    }

    /** Deletes something that must exist, as an admin. */
    public JsonNode delete(String resource) {
        return api.admin("DELETE", path(resource), null).ok();
    }

    public JsonNode groups(String report) {
        return get(report).get("groups");
    }

    /** Some fields of each of a report's groups, joined by spaces. */
    public List<String> rows(String report, String... fields) {
        return groups(report)
                .valueStream()
                .map(group -> Stream.of(fields)
                        .map(field -> group.get(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    /** A field of the leak that ranks first. */
    public String worstLeak(String field) {
        return get("leaks").at("/leaks/0/" + field).asString();
    }

    /** Sets a leak's status. Further fields come as names and values. */
    public void markLeak(String signature, String status, String... fields) {
        Map<String, String> change = new HashMap<>(Map.of("status", status));
        for (int i = 0; i < fields.length; i += 2) {
            change.put(fields[i], fields[i + 1]);
        }
        put("leaks/" + signature + "/status", change);
    }

    /** This app's lines of {@code /metrics/fleet}. */
    public List<String> fleetMetrics() {
        return api.get("/metrics/fleet")
                .body()
                .lines()
                .filter(line -> line.contains("app=\"" + id + '"'))
                .toList();
    }

    /** The same app, through another replica or after a restart. */
    public TestApp on(Api other) {
        return new TestApp(other, id, key);
    }
}
