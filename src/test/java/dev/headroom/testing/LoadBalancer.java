package dev.headroom.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/** A proxy on loopback that gives each request to the next replica. */
public final class LoadBalancer implements AutoCloseable {
    private static final Set<String> OF_ONE_HOP = Set.of("connection", "content-length", "host", "transfer-encoding");

    /** A request that has passed. */
    public record Passage(String method, String path, boolean hadCookie, int status) {}

    public final List<Passage> passages = new CopyOnWriteArrayList<>();

    private final List<String> replicas = new CopyOnWriteArrayList<>();
    private final AtomicInteger turn = new AtomicInteger();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    public LoadBalancer() throws IOException {
        server.createContext("/", this::forward);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public void add(TestServer replica) {
        replicas.add(replica.api().url());
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void forward(HttpExchange exchange) throws IOException {
        try (exchange) {
            String replica = replicas.get(turn.getAndIncrement() % replicas.size());
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(replica + exchange.getRequestURI()))
                    .method(
                            exchange.getRequestMethod(),
                            HttpRequest.BodyPublishers.ofByteArray(
                                    exchange.getRequestBody().readAllBytes()));
            copy(exchange.getRequestHeaders(), request::header);
            HttpResponse<byte[]> answer = client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            passages.add(new Passage(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getPath(),
                    exchange.getRequestHeaders().containsKey("Cookie"),
                    answer.statusCode()));
            copy(answer.headers().map(), exchange.getResponseHeaders()::add);
            // A kept connection would wait 40 ms for each answer, since this server sends headers and body apart.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> target) {
        headers.forEach((name, values) -> {
            if (!OF_ONE_HOP.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> target.accept(name, value));
            }
        });
    }
}
