package dev.headroom.reports;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.headroom.causes.PlantedHeaps;
import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.dumps.TestDumps;
import dev.headroom.findings.AilingFleet;
import dev.headroom.notifications.Receiver;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPatternParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks real answers against the API description. Beyond what that says, a field that it lacks is a fault too. */
class ApiDescriptionTest {
    private static final String LOG = """
            03-22 14:09:10.000  4711  4720 I shop    : Alloc concurrent copying GC freed 10(1KB) AllocSpace objects, 0(0B) LOS objects, 0% free, 255MB/256MB, paused 90us total 52ms
            03-22 14:09:14.000  4711  4711 E AndroidRuntime: FATAL EXCEPTION: main
            03-22 14:09:14.000  4711  4711 E AndroidRuntime: Process: com.example.shop, PID: 4711
            03-22 14:09:14.000  4711  4711 E AndroidRuntime: java.lang.OutOfMemoryError: Java heap space
            03-22 14:09:14.000  4711  4711 E AndroidRuntime: \tat com.example.Cart.load(Cart.java:7)
            """;

    private final TestServer server = TestServer.shared();
    private final Api api = server.api();
    private final JsonNode description = api.get("/v3/api-docs").ok();
    private final SchemaRegistry schemas = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private final Set<String> called = new TreeSet<>();
    private final Set<String> faults = new TreeSet<>();

    /** A proxy may end TLS, or serve another name. An absolute address would be the one behind it. */
    @Test
    void swaggerUiCallsTheAddressThatItCameFrom() {
        assertThat(description.get("servers").findValuesAsString("url")).containsExactly("/");
        assertThat(api.get("/v3/api-docs/swagger-config").ok().get("url").asString())
                .isEqualTo("/v3/api-docs");
        assertThat(api.get("/swagger-ui.html").headers().firstValue("Location")).hasValue("/swagger-ui/index.html");
    }

    @Test
    void everyOperationAnswersAsDescribed() {
        forbidUndescribedFields(description.get("components"));
        String id = "test.app" + UUID.randomUUID();
        var app = new TestApp(
                api,
                id,
                call("POST", "/api/v1/apps", Map.of("id", id)).get("ingestKey").asString());

        List<String> dumps = send(app);
        read(app);
        read(AilingFleet.shared().app);
        call("GET", app.path("release-comparison?baseline=1.0&candidate=2.0"), null);
        call("GET", app.path("heap-comparison?baseline=1.0&candidate=2.0"), null);
        manage(app, dumps.get(0));
        for (String path : List.of("me", "sign-in", "apps", "deleted-apps", "retention", "audit-log")) {
            call("GET", "/api/v1/" + path, null);
        }
        check(
                "GET",
                "/metrics/fleet",
                api.send("GET", "/metrics/fleet", api.newApp().newToken("viewer"), null));

        assertThat(faults).isEmpty();
        // Confirming takes a held expiry, and so a server of its own. Its answer is that of GET.
        called.add("POST /api/v1/retention/confirm");
        assertThat(called).containsExactlyInAnyOrderElementsOf(operations().toList());
    }

    /**
     * Everything that devices and maintainers send. Returns the ids of two dumps: a healthy one, and one of a death.
     */
    private List<String> send(TestApp app) {
        var heaps = new PlantedHeaps();
        String healthy = call("POST", app.path("heap-dumps?" + TestDumps.FROM_256M), TestDumps.leaking(1000))
                .get("id")
                .asString();
        String path = "/api/v1/heap-dumps?appVersion=2.0&growthLimitBytes=268435456&trigger=oom";
        String dead = check("POST", path, api.send("POST", path, app.key(), heaps.filledBy(PlantedHeaps.EVENTS)))
                .get("id")
                .asString();
        for (String version : List.of("1.0", "2.0")) {
            TestBatch batch = new TestBatch()
                    .version(version)
                    .set("session.attributes", Map.of("checkout", "B"))
                    .set("unknown", 1)
                    .event(
                            "heapSnapshots",
                            "usedBytes",
                            1 << 27,
                            "anonBytes",
                            1 << 28,
                            "screen",
                            "Cart",
                            "state",
                            "foreground",
                            "gcActivity",
                            Map.of("elapsedMillis", 60_000, "count", 4))
                    .event("heapSnapshots", "usedBytes", -1)
                    .event("gcEvents", "cause", "Alloc", "pauseMicros", 100, "totalMicros", 52_000)
                    .killed()
                    .oom()
                    .leak(Bug.CART_SINGLETON.trace(1000));
            check("POST", "/api/v1/batches", app.post(batch));
        }
        check("POST", "/v1/logs", api.send("POST", "/v1/logs", app.key(), "{}"));
        check("GET", "/api/v1/sdk-instructions", api.send("GET", "/api/v1/sdk-instructions", app.key(), null));
        call("POST", app.path("logcat"), LOG);
        call("POST", app.path("mappings/3.0"), "com.example.Cart -> a.a:\n");
        call("PUT", app.path("mappings/4.0"), "com.example.Cart -> a.a:\n");
        Stream.of(healthy, dead).forEach(dump -> TestDumps.done(app, dump));
        server.rollUp();
        return List.of(healthy, dead);
    }

    /**
     * Each of the app's resources that needs no parameter, and the first items of each list that has pages for them.
     */
    private void read(TestApp app) {
        String prefix = "GET /api/v1/apps/{app}/";
        List<String> resources = operations()
                .filter(operation -> operation.startsWith(prefix))
                .map(operation -> operation.substring(prefix.length()))
                .toList();
        for (String resource : resources) {
            String[] parts = resource.split("/\\{|}", -1);
            if (parts.length > 1) {
                JsonNode list = app.get(parts[0])
                        .valueStream()
                        .filter(JsonNode::isArray)
                        .filter(items -> items.path(0).has(parts[1]))
                        .findFirst()
                        .orElse(null);
                Stream.ofNullable(list)
                        .flatMap(JsonNode::valueStream)
                        .limit(4)
                        .forEach(item -> call(
                                "GET",
                                app.path(parts[0] + "/" + item.get(parts[1]).asString()),
                                null));
            } else if (!resource.endsWith("-comparison")) {
                call("GET", app.path(resource), null);
            }
        }
        call("GET", app.path("oom-rate?groupBy=apiLevel,largeHeap,model&interval=day"), null);
    }

    private void manage(TestApp app, String dump) {
        String leak = app.worstLeak("signature");
        call("PUT", app.path("leaks/" + leak + "/status"), Map.of("status", "resolved", "fixedIn", "3.0"));
        String cause = app.get("oom-causes").at("/causes/0/signature").asString();
        call("PUT", app.path("oom-causes/" + cause + "/status"), Map.of("status", "resolved", "fixedIn", "3.0"));
        call("PUT", app.path("sdk-settings"), Map.of("enabled", true, "sampleRate", 0.5));
        call("PUT", app.path("rate-limit"), Map.of("batchesPerSecond", 100));
        makeListAndDelete(app.path("keys"), Map.of("name", "Next"));
        makeListAndDelete(app.path("tokens"), Map.of("name", "CI", "role", "viewer"));
        makeListAndDelete("/api/v1/read-tokens", Map.of("name", "Grafana"));
        try (var receiver = new Receiver()) {
            String webhook = app.path("webhooks/")
                    + call("POST", app.path("webhooks"), Map.of("url", receiver.url()))
                            .get("id")
                            .asString();
            call("POST", webhook + "/test", null);
            receiver.await(1);
            call("GET", app.path("webhooks"), null);
            call("DELETE", webhook, null);
        }
        call("DELETE", app.path("mappings/4.0"), null);
        call("DELETE", app.path("heap-dumps/" + dump), null);
        call("DELETE", app.path("installs/none"), null);
        call("DELETE", app.path("sessions/none"), null);
        call("DELETE", "/api/v1/apps/" + app.id(), null);
        call("DELETE", "/api/v1/sign-in", null);
    }

    private void makeListAndDelete(String path, Object body) {
        String id = call("POST", path, body).get("id").asString();
        call("GET", path, null);
        call("DELETE", path + "/" + id, null);
    }

    private JsonNode call(String method, String path, Object body) {
        return check(method, path, api.admin(method, path, body));
    }

    private JsonNode check(String method, String path, Api.Response answer) {
        assertThat(answer.status()).as("%s %s: %s", method, path, answer.body()).isBetween(200, 299);
        var bare = PathContainer.parsePath(path.replaceFirst("\\?.*", ""));
        String pattern = description.get("paths").propertyNames().stream()
                .filter(candidate ->
                        PathPatternParser.defaultInstance.parse(candidate).matches(bare))
                .findFirst()
                .orElseThrow();
        String operation = method + " " + pattern;
        called.add(operation);
        JsonNode described = description
                .get("paths")
                .get(pattern)
                .path(method.toLowerCase(Locale.ROOT))
                .path("responses")
                .path("" + answer.status());
        String type = answer.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
        if (described.isMissingNode()
                || !(type.isEmpty()
                        ? !described.has("content")
                        : described.path("content").has(type))) {
            faults.add(operation + " answers " + answer.status() + " " + type);
            return answer.body().startsWith("{") ? answer.json() : null;
        }
        if (!type.equals("application/json")) {
            return null;
        }
        var schema =
                (ObjectNode) described.get("content").get(type).get("schema").deepCopy();
        schemas.getSchema(schema.set("components", description.get("components")))
                .validate(answer.json())
                .forEach(fault -> faults.add(operation + " " + fault.toString().replaceAll("/\\d+", "")));
        return answer.json();
    }

    private Stream<String> operations() {
        return description.get("paths").properties().stream()
                .flatMap(path -> path.getValue().propertyNames().stream()
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()));
    }

    private static void forbidUndescribedFields(JsonNode node) {
        node.forEach(ApiDescriptionTest::forbidUndescribedFields);
        boolean isObject =
                node.path("type").isString() && node.get("type").asString().equals("object");
        if (isObject && !node.has("additionalProperties")) {
            ((ObjectNode) node).put("additionalProperties", false);
        }
    }
}
