package dev.headroom.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Programs;
import dev.headroom.testing.Prometheus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertsTest {
    private static final Path CASES = Path.of("src/test/resources/alerts-test.yaml");

    @Test
    void passTheirPromtoolCases() throws IOException {
        assertThat(Programs.run("", Programs.find("promtool"), "test", "rules", CASES.toString()))
                .contains("SUCCESS");
    }

    @Test
    void eachHasACaseInWhichItFires() throws IOException {
        List<String> firing = Yaml.parse(Files.readString(CASES)).findParents("alertname").stream()
                .filter(test -> !test.path("exp_alerts").isEmpty())
                .map(test -> test.get("alertname").asString())
                .toList();
        assertThat(firing)
                .hasSameElementsAs(
                        Yaml.parse(Files.readString(Prometheus.ALERTS)).findValuesAsString("alert"));
    }
}
