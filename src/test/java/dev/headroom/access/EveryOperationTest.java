package dev.headroom.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestProvider;
import dev.headroom.testing.TestServer;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.handler.AbstractUrlHandlerMapping;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;
import tools.jackson.databind.JsonNode;

/** Calls everything that the running service serves with every kind of credential. A new operation needs a row here. */
class EveryOperationTest {
    private static final String PUBLIC_URL = "https://headroom.example.com";
    private static final String APP = "com.example.shop";
    private static final String OTHER = "com.example.other";

    /** What an operation takes. The roles are in the app that its path names. */
    enum Need {
        NOTHING,
        /** An ingest key, at a door that looks at no cookie. */
        DOOR,
        INGEST_KEY,
        ANY_ROLE,
        VIEWER,
        MAINTAINER,
        ADMIN,
        VIEWER_OF_ALL,
        ADMIN_OF_ALL
    }

    /** A path without a slash in front is below {@code /api/v1/apps/{app}}. Signing out must come last. */
    private static final String EXPECTED = """
            NOTHING       GET / /assets/** /webjars/** /webjars/uplot/** /swagger-ui.html /swagger-ui/** /v3/api-docs /v3/api-docs/swagger-config
            NOTHING       GET /actuator/health /actuator/health/** /api/v1/sign-in /sign-in/start /sign-in/callback
            DOOR          POST /api/v1/batches /v1/logs
            INGEST_KEY    POST /api/v1/heap-dumps
            INGEST_KEY    GET /api/v1/sdk-instructions
            ANY_ROLE      GET /api/v1/me /api/v1/apps /api/v1/deleted-apps /api/v1/retention /metrics/fleet
            VIEWER        GET oom-rate oom-shares ooms exits heap-utilization native-memory gc gc-activity play-limits attributes
            VIEWER        GET sessions sessions/{id} leaks leaks/{signature} mappings screens heap-floor incidents findings
            VIEWER        GET releases release-comparison heap-dumps heap-dumps/{id} heap-composition heap-tree heap-comparison
            VIEWER        GET oom-causes oom-causes/{signature} sdk-settings discards unmapped-builds
            MAINTAINER    POST heap-dumps logcat mappings/{version}
            MAINTAINER    PUT mappings/{version} leaks/{signature}/status oom-causes/{signature}/status
            ADMIN         GET keys tokens webhooks audit-log
            ADMIN         POST keys tokens webhooks webhooks/{id}/test
            ADMIN         PUT sdk-settings
            ADMIN         DELETE keys/{id} tokens/{id} webhooks/{id}
            ADMIN         DELETE mappings/{version} heap-dumps/{id} sessions/{id} installs/{installId} /api/v1/apps/{app}
            VIEWER_OF_ALL GET /actuator/prometheus
            ADMIN_OF_ALL  GET /api/v1/read-tokens /api/v1/audit-log /actuator /v3/api-docs.yaml /error /**
            ADMIN_OF_ALL  POST /api/v1/apps /api/v1/read-tokens /api/v1/retention/confirm
            ADMIN_OF_ALL  PUT rate-limit
            ADMIN_OF_ALL  DELETE /api/v1/read-tokens/{id}
            ANY_ROLE      DELETE /api/v1/sign-in""";

    private record Operation(String method, String pattern) {
        /** Each resource refuses these values, or an unknown parameter, so a call that is let in does little. */
        String path() {
            return pattern.replace("{app}", APP).replaceAll("\\{\\w+}|\\*\\*", "0") + "?unknown=1";
        }
    }

    /** @param refusal what it hears where it lacks what an operation takes */
    private record Credential(String name, List<String> headers, int refusal, Set<Need> meets) {}

    private static TestServer server;
    private static Api api;

    @BeforeAll
    static void start() throws IOException {
        // The provider is never started. People are signed in as they would be on their return from it.
        server = new TestServer(
                TestDatabase.create(),
                "headroom.read-token=a-configured-read-token",
                "headroom.public-url=" + PUBLIC_URL,
                "headroom.sign-in.issuer=" + new TestProvider(PUBLIC_URL).url(),
                "headroom.sign-in.client-id=headroom",
                "headroom.sign-in.roles="
                        + String.join(
                                ",",
                                "viewer=viewer:" + APP,
                                "maintainer=maintainer:" + APP,
                                "admin=admin:" + APP,
                                "others-admin=admin:" + OTHER,
                                "viewer-of-all=viewer",
                                "maintainer-of-all=maintainer",
                                "admin-of-all=admin"));
        api = server.api();
        Stream.of(APP, OTHER).forEach(id -> api.newApp(id));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void everyOperationHasARow() {
        Set<Operation> served = served();
        Set<Operation> listed = expected().keySet();

        assertThat(served)
                .filteredOn(operation -> !listed.contains(operation))
                .as("without a row")
                .isEmpty();
        assertThat(listed)
                .filteredOn(operation -> !served.contains(operation))
                .as("not served")
                .isEmpty();
    }

    @Test
    void eachLetsInJustThoseWhoHaveWhatItTakes() {
        var softly = new SoftAssertions();
        for (Credential credential : credentials()) {
            expected().forEach((operation, need) -> {
                int status = call(operation, credential.headers);
                var outcome = softly.assertThat(status).as("%s with %s", operation, credential.name);
                if (need == Need.NOTHING || credential.meets.contains(need)) {
                    outcome.isNotIn(401, 403);
                } else {
                    boolean unseen = need == Need.DOOR && credential.name.startsWith("person");
                    outcome.isEqualTo(unseen ? 401 : credential.refusal);
                }
            });
        }
        softly.assertAll();
        assertThat(api.get("/api/v1/apps").body())
                .as("no call was a 404 for lack of the app")
                .contains(APP);
    }

    @Test
    void aCookieChangesNothingFromAnotherOrigin() {
        String cookie = signIn("admin-of-all");
        expected().forEach((operation, need) -> {
            if (!operation.method.equals("GET")) {
                for (List<String> headers : List.of(
                        List.of("Cookie", cookie),
                        List.of("Cookie", cookie, "Origin", "null"),
                        List.of("Cookie", cookie, "Origin", PUBLIC_URL + ".example.org"))) {
                    assertThat(call(operation, headers)).as("%s", operation).isEqualTo(need == Need.DOOR ? 401 : 403);
                }
            }
        });
    }

    private static List<Credential> credentials() {
        Set<Need> none = Set.of();
        Set<Need> elsewhere = Set.of(Need.ANY_ROLE);
        Set<Need> viewer = EnumSet.range(Need.ANY_ROLE, Need.VIEWER);
        Set<Need> maintainer = EnumSet.range(Need.ANY_ROLE, Need.MAINTAINER);
        Set<Need> viewerOfAll = Set.of(Need.ANY_ROLE, Need.VIEWER, Need.VIEWER_OF_ALL);
        Set<Need> adminOfAll = EnumSet.range(Need.ANY_ROLE, Need.ADMIN_OF_ALL);
        String ofApp = "/api/v1/apps/" + APP;
        JsonNode revoked = api.admin("POST", ofApp + "/tokens", Map.of("role", "maintainer"))
                .ok();
        api.admin("DELETE", ofApp + "/tokens/" + revoked.get("id").asString(), null)
                .ok();
        return List.of(
                new Credential("nothing", List.of(), 401, none),
                bearer("a revoked token", revoked.get("secret").asString(), 401, none),
                bearer("an ingest key", secret(ofApp + "/keys", null), 403, Set.of(Need.DOOR, Need.INGEST_KEY)),
                bearer("a viewer's token", secret(ofApp + "/tokens", "viewer"), 403, viewer),
                bearer("a maintainer's token", secret(ofApp + "/tokens", "maintainer"), 403, maintainer),
                bearer(
                        "another app's token",
                        secret("/api/v1/apps/" + OTHER + "/tokens", "maintainer"),
                        403,
                        elsewhere),
                bearer("a read token", secret("/api/v1/read-tokens", null), 403, viewerOfAll),
                bearer("the configured read token", "a-configured-read-token", 403, viewerOfAll),
                bearer("the admin token", Api.ADMIN_TOKEN, 403, adminOfAll),
                person("a-group-that-has-lost-its-role", 401, none),
                person("viewer", 403, viewer),
                person("maintainer", 403, maintainer),
                person("admin", 403, EnumSet.range(Need.ANY_ROLE, Need.ADMIN)),
                person("others-admin", 403, elsewhere),
                person("viewer-of-all", 403, viewerOfAll),
                person(
                        "maintainer-of-all",
                        403,
                        Set.of(Need.ANY_ROLE, Need.VIEWER, Need.MAINTAINER, Need.VIEWER_OF_ALL)),
                person("admin-of-all", 403, adminOfAll));
    }

    private static Credential bearer(String name, String secret, int refusal, Set<Need> meets) {
        return new Credential(name, List.of("Authorization", "Bearer " + secret), refusal, meets);
    }

    private static Credential person(String group, int refusal, Set<Need> meets) {
        return new Credential(
                "person in " + group, List.of("Cookie", signIn(group), "Origin", PUBLIC_URL), refusal, meets);
    }

    private static String signIn(String group) {
        var response = new MockHttpServletResponse();
        server.bean(SignIns.class).begin(group, null, List.of(group), response);
        return response.getHeader("Set-Cookie").replaceFirst(";.*", "");
    }

    private static String secret(String path, String role) {
        return api.admin("POST", path, role == null ? null : Map.of("role", role))
                .ok()
                .get("secret")
                .asString();
    }

    private static int call(Operation operation, List<String> headers) {
        return api.send(operation.method, operation.path(), null, null, headers.toArray(String[]::new))
                .status();
    }

    private static Map<Operation, Need> expected() {
        Map<Operation, Need> needs = new LinkedHashMap<>();
        for (String row : EXPECTED.lines().toList()) {
            List<String> words = List.of(row.split(" +"));
            for (String path : words.subList(2, words.size())) {
                String pattern = path.startsWith("/") ? path : "/api/v1/apps/{app}/" + path;
                needs.put(new Operation(words.get(1), pattern), Need.valueOf(words.get(0)));
            }
        }
        return needs;
    }

    /** Controllers, actuator endpoints, static files, and the servlets beside Spring MVC's. */
    private static Set<Operation> served() {
        Set<Operation> served = new HashSet<>(Set.of(new Operation("GET", "/")));
        for (var mapping : server.beans(RequestMappingInfoHandlerMapping.class)) {
            for (RequestMappingInfo info : mapping.getHandlerMethods().keySet()) {
                Set<RequestMethod> methods = info.getMethodsCondition().getMethods();
                for (RequestMethod method : methods.isEmpty() ? Set.of(RequestMethod.GET) : methods) {
                    info.getPatternValues().forEach(pattern -> served.add(new Operation(method.name(), pattern)));
                }
            }
        }
        for (var files : server.beans(AbstractUrlHandlerMapping.class)) {
            // Swagger UI has further patterns within its two folders.
            files.getHandlerMap().keySet().stream()
                    .filter(pattern -> !pattern.matches("/(swagger-ui|webjars)/\\*\\w.*"))
                    .forEach(pattern -> served.add(new Operation("GET", pattern)));
        }
        server.bean(ServletContext.class).getServletRegistrations().forEach((name, servlet) -> {
            if (!name.equals("dispatcherServlet")) {
                servlet.getMappings().forEach(path -> served.add(new Operation("POST", path)));
            }
        });
        return served;
    }
}
