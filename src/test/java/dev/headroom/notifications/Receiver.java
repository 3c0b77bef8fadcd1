package dev.headroom.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.awaitility.Awaitility;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real receiver of webhooks, on loopback. */
public final class Receiver implements AutoCloseable {
    public static final String SECRET_PATH = "/services/T000/B000/verysecret1234";

    /** As a status, it makes the receiver keep its caller waiting. */
    static final int SILENCE = 0;

    public record Request(String path, HttpHeaders headers, String body) {
        public JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final List<Runnable> deletions = new ArrayList<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private volatile int status = 200;

    public Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            int answer = status;
            requests.add(new Request(
                    exchange.getRequestURI().toString(),
                    HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            try (exchange) {
                if (answer == SILENCE) {
                    closed.await();
                }
                exchange.getResponseHeaders().add("Location", "/elsewhere");
                // As Slack answers.
                exchange.sendResponseHeaders(answer, 2);
                exchange.getResponseBody().write("ok".getBytes(UTF_8));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    public Receiver answering(int answer) {
        status = answer;
        return this;
    }

    int port() {
        return server.getAddress().getPort();
    }

    public String url() {
        return "http://127.0.0.1:" + port() + SECRET_PATH;
    }

    /** Adds a webhook that lasts until this is closed. The request's headers come as names and values. */
    public JsonNode addTo(TestApp app, String format, String... headers) {
        Api api = app.api();
        Api.Response answer = api.send(
                "POST", app.path("webhooks"), api.adminToken(), Map.of("url", url(), "format", format), headers);
        assertThat(answer.status()).as(answer.body()).isEqualTo(201);
        // The test may have deleted it by then, or its app.
        deletions.add(() -> api.admin("DELETE", pathOf(app, answer.json()), null));
        return answer.json();
    }

    static JsonNode sendSample(TestApp app, JsonNode webhook) {
        return app.api().admin("POST", pathOf(app, webhook) + "/test", null).ok();
    }

    private static String pathOf(TestApp app, JsonNode webhook) {
        return app.path("webhooks/" + webhook.get("id").asString());
    }

    public List<Request> await(int count) {
        Awaitility.await().pollInterval(Duration.ofMillis(20)).until(() -> requests.size() >= count);
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.stop(0);
        closed.countDown();
        threads.shutdown();
        // A server goes on looking for news of an app for as long as that has a webhook.
        deletions.forEach(Runnable::run);
    }
}
