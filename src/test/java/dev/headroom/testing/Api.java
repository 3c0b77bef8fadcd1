package dev.headroom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real HTTP client for a Headroom on loopback. */
public record Api(String url, String adminToken) {
    public static final String ADMIN_TOKEN = "test-admin-token";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** A response, with its body as text. */
    public record Response(int status, HttpHeaders headers, String body) {
        public JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        public JsonNode ok() {
            assertThat(status).as(body).isBetween(200, 299);
            return json();
        }

        /** Checks that this is a problem of some status, and returns its cause. */
        public String problem(int expectedStatus) {
            assertThat(status).as(body).isEqualTo(expectedStatus);
            assertThat(headers.firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
            assertThat(headers.firstValue("Refused-By")).hasValue("Headroom");
            return json().get("detail").asString();
        }
    }

    /** Registers an app of its own for a test. */
    public TestApp newApp() {
        return newApp("test.app" + UUID.randomUUID());
    }

    public TestApp newApp(String id) {
        return new TestApp(
                this,
                id,
                admin("POST", "/api/v1/apps", Map.of("id", id))
                        .ok()
                        .get("ingestKey")
                        .asString());
    }

    /** The secret of a new token that reads every app. */
    public String newReadToken() {
        return admin("POST", "/api/v1/read-tokens", null).ok().get("secret").asString();
    }

    /** What {@code /actuator/prometheus} shows for a series, labels included. */
    public double processMetric(String series) {
        return get("/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findAny()
                .orElseThrow();
    }

    public int readiness() {
        return send("GET", "/actuator/health/readiness", null, null).status();
    }

    public Response get(String path) {
        return admin("GET", path, null);
    }

    public Response admin(String method, String path, Object body) {
        return send(method, path, adminToken, body);
    }

    /** The body is null, bytes, text, or something to write as JSON. Headers come as names and values. */
    public Response send(String method, String path, String token, Object body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofMinutes(2))
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(bytes(body)))
                .header("Content-Type", "application/json");
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Response(response.statusCode(), response.headers(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static byte[] bytes(Object body) {
        return body instanceof byte[] bytes
                ? bytes
                : body instanceof String text
                        ? text.getBytes(UTF_8)
                        : JsonMapper.shared().writeValueAsBytes(body);
    }

    public static byte[] gzip(Object body) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(bytes(body));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
