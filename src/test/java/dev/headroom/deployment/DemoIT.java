package dev.headroom.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.Programs;
import dev.headroom.testing.Prometheus;
import dev.headroom.testing.TestBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The demo as a newcomer runs it, scraped by a real Prometheus. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DemoIT {
    private static final String APP = "simulated.shop";
    private static final String READ_TOKEN = "test-read-only-token";
    private static final Pattern METRIC = Pattern.compile("headroom_[a-z0-9_]+");

    private JarServer demo;
    private Api reader;
    private Prometheus prometheus;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        Programs.find("prometheus");
        demo = new JarServer(
                folder,
                Map.of(
                        "SPRING_PROFILES_ACTIVE",
                        "demo",
                        "HEADROOM_ADMIN_TOKEN",
                        "",
                        "HEADROOM_READ_TOKEN",
                        READ_TOKEN));
        reader = new Api(demo.api().url(), READ_TOKEN);
        await().atMost(Duration.ofMinutes(3)).until(() -> demo.log().contains("export URL="));
        reader.get("/api/v1/apps/" + APP + "/oom-rate").ok();
        prometheus = Prometheus.scraping(folder, reader, READ_TOKEN);
    }

    @AfterAll
    void stop() {
        if (prometheus != null) {
            prometheus.close();
        }
        if (demo != null) {
            demo.close();
        }
    }

    @Test
    void thePrintedCurlLinesShowInRestAndPrometheus() throws IOException {
        Programs.find("curl");
        List<String> lines = demo.log()
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("curl "))
                .toList();
        assertThat(lines).hasSize(2);
        assertThat(run(lines.get(0)).findValuesAsString("deviceClass")).contains("192M", "256M", "384M", "512M");
        assertThat(run(lines.get(1)).get("stored").asInt()).isEqualTo(1);

        JsonNode mine = await().atMost(Duration.ofSeconds(30))
                .until(
                        () -> run(lines.get(0)).at("/groups/0"),
                        group -> group.get("deviceClass").asString().equals("128M"));
        assertThat(mine.get("oomSessions").asInt()).isEqualTo(1);
        assertThat(prometheus.query("headroom_oom_ratio{device_class='128M', window='24h'} == 1"))
                .hasSize(1);
        assertThat(prometheus.query("headroom_oom_reports{device_class='128M', window='1h'} == 1"))
                .hasSize(1);
    }

    @Test
    void theReadmesBatchShowsInRestAndPrometheus() throws IOException {
        Programs.find("curl");
        String export = demo.log()
                .lines()
                .filter(line -> line.contains("export URL="))
                .findAny()
                .orElseThrow();
        List<String> examples = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Files.readString(Path.of("README.md")))
                .results()
                .map(block -> export + "\n" + block.group(1))
                .filter(script -> script.contains("$URL"))
                .toList();

        assertThat(Programs.run("", "bash", "-c", examples.get(0))).contains("\"stored\":2");
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(Programs.run("", "bash", "-c", examples.get(1) + "true"))
                        .contains("\"oomSessions\":1", "headroom_oom_ratio{"));
        assertThat(prometheus.query(
                        "headroom_heap_utilization_ratio{device_class='320M', window='1h', percentile='50'} == 0.95"))
                .hasSize(1);
    }

    @Test
    void everyPanelAndVariableHasData() throws IOException {
        for (Map<String, String> choice : List.of(
                Map.of("$device_class", ".*", "$version", ".*"),
                Map.of("$device_class", "(192M|256M)", "$version", "8\\\\.4\\\\.0"))) {
            Map<String, String> variables = new HashMap<>(choice);
            variables.putAll(Map.of("$app", APP, "$instance", ".*", "$__rate_interval", "1m"));
            for (JsonNode dashboard : Dashboards.all()) {
                List<String> queries = new ArrayList<>(dashboard.findValuesAsString("expr"));
                dashboard.at("/templating/list").findValuesAsString("query").stream()
                        .filter(query -> query.startsWith("label_values"))
                        .forEach(query -> queries.add(query.replaceFirst(
                                "label_values\\((.*), (\\w+)\\)", "count by ($2) ($1) unless on ($2) vector(0)")));
                for (String query : queries) {
                    for (Map.Entry<String, String> variable : variables.entrySet()) {
                        query = query.replace(variable.getKey(), variable.getValue());
                    }
                    assertThat(prometheus.query(query))
                            .as(query)
                            .noneMatch(
                                    series -> series.at("/value/1").asString().equals("NaN"));
                }
            }
        }
    }

    @Test
    void theAlertsReadRealMetricsAndSeeTheRegressedRelease() throws IOException {
        for (String metric : metricsIn(Files.readString(Prometheus.ALERTS))) {
            assertThat(prometheus.query(metric)).isNotEmpty();
        }
        assertThat(prometheus.query("ALERTS{alertname='HeadroomNewLeak'}").findValuesAsString("leaking_class"))
                .containsExactly("com.example.shop.feed.FeedActivity");
    }

    @Test
    void aReleaseFailsItsCauseIsNamedAndTheFixPasses() {
        String app = "/api/v1/apps/" + APP;
        JsonNode regressed = reader.get(app + "/release-comparison?baseline=8.3.0&candidate=8.4.0")
                .ok();
        JsonNode fixed = reader.get(app + "/release-comparison?baseline=8.4.0&candidate=8.4.1")
                .ok();

        assertThat(regressed.get("verdict").asString()).isEqualTo("fail");
        assertThat(fixed.get("verdict").asString()).isEqualTo("pass");
        await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> {
            JsonNode worst =
                    reader.get(app + "/oom-causes?appVersion=8.4.0").ok().at("/causes/0");
            assertThat(worst.path("reference").asString("")).isEqualTo("PriceTicker.listeners");
            assertThat(worst.has("leakSignature")).isTrue();
        });
    }

    @Test
    void theManualListsEveryMetric() throws IOException {
        String exported = reader.get("/metrics/fleet").body()
                + reader.get("/actuator/prometheus").body();
        assertThat(metricsIn(Files.readString(Path.of("docs/prometheus.md"))))
                .containsAll(metricsIn(exported.replace("headroom_version_", "headroom_")));
    }

    @Test
    void theConfiguredReadTokenOnlyReads() {
        reader.admin("POST", "/api/v1/apps", Map.of("id", "com.example.other")).problem(403);
        reader.admin("POST", "/api/v1/batches", new TestBatch()).problem(403);
        reader.get("/api/v1/read-tokens").problem(403);
        reader.send("GET", "/metrics/fleet", "", null).problem(401);
    }

    private static JsonNode run(String curlLine) throws IOException {
        return JsonMapper.shared().readTree(Programs.run("", "bash", "-c", curlLine + " --silent --show-error"));
    }

    private static Set<String> metricsIn(String text) {
        return METRIC.matcher(text).results().map(name -> name.group()).collect(Collectors.toSet());
    }
}
