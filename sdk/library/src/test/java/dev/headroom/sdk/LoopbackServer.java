package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.GZIPInputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands in for Headroom: keeps each request, and accepts it unless a test has chosen another answer. */
final class LoopbackServer implements AutoCloseable {
    static final String KEY = "test-key";
    static final JsonMapper JSON = new JsonMapper();

    /** The body is unpacked. */
    @SuppressWarnings("ArrayRecordComponent") // Requests are never compared.
    record Request(URI uri, Headers headers, byte[] body, int status) {
        /** With its readings as rows, which are easier to test. */
        JsonNode json() {
            ObjectNode batch = (ObjectNode) JSON.readTree(body);
            for (String readings : List.of("heapSnapshots", "gcEvents")) {
                if (batch.has(readings)) {
                    batch.set(readings, rows(batch.get(readings)));
                }
            }
            return batch;
        }
    }

    /** A status of 0 drops the connection. */
    record Answer(int status, String body, Map<String, String> headers) {
        static final Answer STORED = new Answer(200, "{\"stored\":1,\"duplicate\":false,\"rejected\":[]}", Map.of());
        static final Answer QUEUED = new Answer(202, "{\"id\":\"1\"}", Map.of());

        static Answer of(int status) {
            return new Answer(status, "{\"detail\":\"because\"}", Map.of("Refused-By", "Headroom"));
        }
    }

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    final Queue<Answer> nextAnswers = new ConcurrentLinkedQueue<>();
    volatile boolean down;

    /** The JSON of the instructions in its answers. Null for a server that knows of none. */
    volatile String instructions;

    volatile CountDownLatch gate = new CountDownLatch(0);

    volatile CountDownLatch dumpGate = new CountDownLatch(0);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer http;

    LoopbackServer() {
        try {
            http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        http.createContext("/", this::handle);
        http.setExecutor(threads);
        http.start();
    }

    /** Fails unless all the columns are equally long. */
    static ArrayNode rows(JsonNode columns) {
        ArrayNode rows = JSON.createArrayNode();
        columns.forEachEntry((name, column) -> {
            JsonNode values = column.isObject() ? rows(column) : column;
            if (rows.isEmpty()) {
                values.forEach(value -> rows.addObject());
            }
            assertThat(values).as(name).hasSameSizeAs(rows);
            for (int i = 0; i < values.size(); i++) {
                JsonNode value = values.get(i);
                if (!value.isNull() && !(value.isObject() && value.isEmpty())) {
                    ((ObjectNode) rows.get(i)).set(name, value);
                }
            }
        });
        return rows;
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    /** The batches that were accepted. */
    List<JsonNode> batches() {
        return requests.stream()
                .filter(request -> request.status() == 200 && request.body().length > 0)
                .map(Request::json)
                .toList();
    }

    /** The dumps that were accepted. */
    List<Request> dumps() {
        return requests.stream().filter(request -> request.status() == 202).toList();
    }

    void wantGraphs(boolean wanted) {
        instructions = "{\"enabled\":true,\"wantsHeapGraphs\":" + wanted + "}";
    }

    private Answer instructing() {
        return new Answer(200, "{\"stored\":1,\"sdk\":" + instructions + ",\"rejected\":[]}", Map.of());
    }

    List<JsonNode> events(String kind) {
        return batches().stream()
                .flatMap(batch -> batch.path(kind).valueStream())
                .toList();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] wire = exchange.getRequestBody().readAllBytes();
            byte[] body = wire.length == 0 ? wire : new GZIPInputStream(new ByteArrayInputStream(wire)).readAllBytes();
            URI uri = exchange.getRequestURI();
            boolean dump = uri.getPath().equals("/api/v1/heap-dumps");
            (dump ? dumpGate : gate).await();
            Answer usual = dump ? Answer.QUEUED : instructions == null ? Answer.STORED : instructing();
            Answer answer = down ? Answer.of(503) : requireNonNullElse(nextAnswers.poll(), usual);
            requests.add(new Request(uri, exchange.getRequestHeaders(), body, answer.status()));
            if (answer.status() != 0) {
                byte[] text = answer.body().getBytes(UTF_8);
                answer.headers().forEach(exchange.getResponseHeaders()::set);
                exchange.sendResponseHeaders(answer.status(), text.length);
                exchange.getResponseBody().write(text);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        gate.countDown();
        dumpGate.countDown();
        http.stop(0);
        threads.shutdown();
    }
}
