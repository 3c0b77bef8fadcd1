package dev.headroom.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Programs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What {@code helm template} renders for the release "shop" in the namespace "mobile". */
record Chart(List<JsonNode> objects) {
    static final String REQUIRED =
            "image.repository=registry.example/headroom,database.url=jdbc:postgresql://db/headroom,"
                    + "database.existingSecret=database,tokens.existingSecret=tokens";

    static Chart render(String... settings) throws IOException {
        return new Chart(Yaml.documents(Programs.run("", command("template", settings))));
    }

    /** Settings come as for {@code --set}, and override the required ones. */
    static String[] command(String verb, String... settings) {
        List<String> command =
                new ArrayList<>(List.of(Programs.find("helm"), verb, "helm", "--namespace=mobile", "--set", REQUIRED));
        command.add(verb.equals("lint") ? "--strict" : "--name-template=shop");
        Stream.of(settings).forEach(setting -> command.addAll(List.of("--set", setting)));
        return command.toArray(String[]::new);
    }

    List<JsonNode> all(String kind) {
        return objects.stream()
                .filter(object -> object.get("kind").asString().equals(kind))
                .toList();
    }

    JsonNode one(String kind) {
        assertThat(all(kind)).as(kind).hasSize(1);
        return all(kind).get(0);
    }

    JsonNode pod() {
        return one("Deployment").at("/spec/template/spec");
    }

    JsonNode container() {
        return pod().at("/containers/0");
    }
}
