package dev.headroom.deployment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The shipped Grafana dashboards. */
final class Dashboards {
    private Dashboards() {}

    static List<JsonNode> all() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("helm/files/dashboards"))) {
            return files.sorted().map(JsonMapper.shared()::readTree).toList();
        }
    }
}
