package dev.headroom.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.mock.env.MockEnvironment;
import tools.jackson.databind.JsonNode;

class ComposeTest {
    private final Compose compose = Compose.read();

    ComposeTest() throws IOException {}

    @Test
    void onlyWhatAsksForASecretIsPublishedAndOnlyOnLoopback() {
        assertThat(compose.model()
                        .get("services")
                        .propertyStream()
                        .filter(service -> service.getValue().has("ports"))
                        .map(Map.Entry::getKey))
                .containsExactlyInAnyOrder("headroom", "grafana");
        assertThat(compose.model().findValuesAsString("host_ip")).containsExactly("127.0.0.1", "127.0.0.1");
        assertThat(compose.service("postgres").get("networks").propertyNames()).containsExactly("database");
        assertThat(compose.model().at("/networks/database/internal").asBoolean())
                .isTrue();
    }

    @Test
    void secretsAreMadeOnceAndDiffer(@TempDir Path folder) throws IOException {
        compose.makeSecrets(folder);
        List<String> first = secrets(folder);
        assertThat(first).hasSize(4).doesNotHaveDuplicates().allMatch(secret -> secret.matches("[0-9a-f]{48}"));
        compose.makeSecrets(folder);
        assertThat(secrets(folder)).isEqualTo(first);
    }

    @Test
    void springReadsTheSecretsAsSettings(@TempDir Path folder) throws IOException {
        compose.makeSecrets(folder);
        String imports = compose.service("headroom")
                .at("/environment/SPRING_CONFIG_IMPORT")
                .asString();
        var settings = new MockEnvironment().withProperty("spring.config.import", Compose.moved(imports, folder));
        ConfigDataEnvironmentPostProcessor.applyTo(settings);
        assertThat(Stream.of("headroom.admin-token", "spring.datasource.password", "headroom.read-token")
                        .map(settings::getProperty))
                .isSubsetOf(secrets(folder));
    }

    @Test
    void eachServiceMountsTheFilesThatItNamesAndNoOtherSecret(@TempDir Path folder) throws IOException {
        compose.makeSecrets(folder);
        for (String name : List.of("postgres", "prometheus", "grafana")) {
            JsonNode service = compose.service(name);
            String text = service
                    + service.path("configs")
                            .valueStream()
                            .map(config -> compose.config(config.get("source").asString()))
                            .collect(Collectors.joining());
            List<Path> named = Pattern.compile("/run/secrets/\\w+/[\\w.-]+")
                    .matcher(text)
                    .results()
                    .map(file -> Path.of(file.group()))
                    .toList();
            assertThat(named)
                    .allSatisfy(file -> assertThat(Path.of(Compose.moved(file.toString(), folder)))
                            .isNotEmptyFile());
            assertThat(service.get("volumes").findValuesAsString("target"))
                    .filteredOn(target -> target.startsWith("/run/secrets"))
                    .hasSameElementsAs(named.stream()
                            .map(file -> file.getParent().toString())
                            .toList())
                    .doesNotContain("/run/secrets/admin");
            assertThat(service.has("healthcheck")).isTrue();
            service.get("volumes")
                    .valueStream()
                    .filter(volume -> volume.get("type").asString().equals("bind"))
                    .forEach(volume ->
                            assertThat(Path.of(volume.get("source").asString())).exists());
        }
    }

    private static List<String> secrets(Path folder) throws IOException {
        List<String> secrets = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                if (!file.toString().endsWith(".yml")) {
                    secrets.add(Files.readString(file).strip());
                }
            }
        }
        return secrets;
    }
}
