package dev.headroom.deployment;

import dev.headroom.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** docker-compose.yml as Compose itself reads it. */
record Compose(JsonNode model) {
    static Compose read() throws IOException {
        String json =
                Programs.run("", Programs.find("docker-compose"), "--env-file=/dev/null", "config", "--format=json");
        // Compose escapes its output again.
        return new Compose(JsonMapper.shared().readTree(json.replace("$$", "$")));
    }

    JsonNode service(String name) {
        return model.get("services").get(name);
    }

    String config(String name) {
        return model.get("configs").get(name).get("content").asString();
    }

    /** Runs the secrets service's own command, with {@code folder} in place of /run/secrets. */
    void makeSecrets(Path folder) throws IOException {
        JsonNode service = service("secrets");
        for (JsonNode volume : service.get("volumes")) {
            Files.createDirectories(Path.of(moved(volume.get("target").asString(), folder)));
        }
        Programs.find("perl");
        Programs.run(
                "",
                Stream.concat(
                                service.get("entrypoint").valueStream(),
                                service.get("command").valueStream())
                        .map(word -> moved(word.asString(), folder))
                        .toArray(String[]::new));
    }

    static String moved(String text, Path secrets) {
        return text.replace("/run/secrets", secrets.toString());
    }
}
