package dev.headroom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** A real Prometheus on loopback. */
public final class Prometheus implements AutoCloseable {
    private final Process process;
    private final Api api;

    public Prometheus(Path folder, String configuration) throws IOException {
        String address = "127.0.0.1:" + Programs.freePort();
        Path file = Files.writeString(folder.resolve("prometheus.yml"), configuration);
        process = new ProcessBuilder(
                        Programs.find("prometheus"),
                        "--config.file=" + file,
                        "--storage.tsdb.path=" + folder.resolve("tsdb"),
                        "--web.listen-address=" + address)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("prometheus.log").toFile())
                .start();
        api = new Api("http://" + address, null);
    }

    /** Scrapes both of a Headroom's endpoints every two seconds. */
    public static Prometheus scraping(Path folder, Api headroom, String token) throws IOException {
        String job = """
                  - job_name: %s
                    metrics_path: %s
                    authorization: {credentials: %s}
                    static_configs: [{targets: ['%s']}]
                """;
        String target = URI.create(headroom.url()).getAuthority();
        return new Prometheus(
                folder,
                "global: {scrape_interval: 2s}\nscrape_configs:\n"
                        + job.formatted("headroom-fleet", "/metrics/fleet", token, target)
                        + job.formatted("headroom", "/actuator/prometheus", token, target));
    }

    /** Waits until the expression has a result, and returns its series. */
    public JsonNode query(String expression) {
        return await(expression)
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .until(
                        () -> api.get("/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
                                .json()
                                .at("/data/result"),
                        result -> !result.isEmpty());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
