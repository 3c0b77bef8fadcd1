package dev.headroom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.http.HttpHeaders;
import tools.jackson.databind.JsonNode;

/** A real Prometheus on loopback. */
public final class Prometheus implements AutoCloseable {
    public static final Path ALERTS = Path.of("helm/files/alerts.yaml").toAbsolutePath();

    private final Process process;
    private final Api api;
    private String[] headers = {};

    public Prometheus(Path folder, String configuration, String... flags) throws IOException {
        String address = "127.0.0.1:" + Programs.freePort();
        List<String> command = new ArrayList<>(List.of(
                Programs.find("prometheus"),
                "--config.file=" + Files.writeString(folder.resolve("prometheus.yml"), configuration),
                "--storage.tsdb.path=" + folder.resolve("tsdb"),
                "--web.listen-address=" + address));
        command.addAll(List.of(flags));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("prometheus.log").toFile())
                .start();
        api = new Api("http://" + address, null);
    }

    /** Scrapes both of a Headroom's endpoints every two seconds, and evaluates the shipped alerts. */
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
                "global: {scrape_interval: 2s, evaluation_interval: 1s}\nrule_files: ['%s']\nscrape_configs:\n"
                                .formatted(ALERTS)
                        + job.formatted("headroom-fleet", "/metrics/fleet", token, target)
                        + job.formatted("headroom", "/actuator/prometheus", token, target));
    }

    public Api api() {
        return api;
    }

    /** Sends this password with every query from now on. */
    public void signIn(String user, String password) {
        headers = new String[] {"Authorization", "Basic " + HttpHeaders.encodeBasicAuth(user, password, UTF_8)};
    }

    /** Waits until the expression has a result, and returns its series. */
    public JsonNode query(String expression) {
        String path = "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8);
        return await(expression)
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .until(
                        () -> api.send("GET", path, null, null, headers).json().at("/data/result"),
                        result -> !result.isEmpty());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
