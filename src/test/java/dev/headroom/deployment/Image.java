package dev.headroom.deployment;

import com.sun.security.auth.module.UnixSystem;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The Dockerfile's own steps, run in a folder that stands for the image's root. */
final class Image {
    private final List<String> instructions;
    private final Path root;
    private final Path app;

    /** Unpacks the built jar into layers and copies them together. */
    Image(Path root) throws IOException {
        this.root = root;
        instructions = Files.readString(Path.of("Dockerfile"))
                .replace("\\\n", " ")
                .lines()
                .toList();
        Path build = Files.createDirectories(root.resolve("build/target")).getParent();
        Path jar = Files.createSymbolicLink(build.resolve("target/headroom.jar"), JarServer.JAR);
        // BuildKit sets it.
        String architecture = System.getProperty("os.arch").replace("aarch64", "arm64");
        shell(
                build,
                "TARGETARCH=" + architecture + "; " + JarServer.JAVA + " "
                        + arguments("RUN java").get(0));
        Files.delete(jar);
        app = Files.createDirectories(root.resolve("app"));
        for (String copy : arguments("COPY --from=build")) {
            shell(app, "cp -R " + root + copy.replace("/ ", "/. "));
        }
    }

    List<String> libraries() throws IOException {
        try (Stream<Path> jars = Files.list(app.resolve("lib"))) {
            return jars.map(jar -> jar.getFileName().toString()).toList();
        }
    }

    /** What follows the given start, in each instruction that has it. */
    List<String> arguments(String start) {
        return instructions.stream()
                .filter(line -> line.startsWith(start + " "))
                .map(line -> line.substring(start.length() + 1))
                .toList();
    }

    /** The command of ENTRYPOINT or HEALTHCHECK, with the image's variables alone, and as its user where root can. */
    ProcessBuilder command(String instruction, Map<String, String> variables) throws IOException {
        List<String> command = new ArrayList<>();
        if (new UnixSystem().getUid() == 0) {
            String[] user = arguments("USER").get(0).split(":", -1);
            command.addAll(
                    List.of(Programs.find("setpriv"), "--reuid=" + user[0], "--regid=" + user[1], "--clear-groups"));
        }
        String line = arguments(instruction).get(0);
        JsonMapper.shared()
                .readTree(line.substring(line.indexOf('[')))
                .forEach(word -> command.add(word.asString().replace("/app/", app + "/")));
        command.replaceAll(word -> word.equals("java") ? JarServer.JAVA : word);
        var builder = new ProcessBuilder(command).directory(app.toFile()).redirectErrorStream(true);
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.put("PATH", "/usr/bin:/bin");
        for (String variable : arguments("ENV")) {
            String[] parts = variable.split("=", 2);
            environment.put(parts[0], parts[1].replace("\"", ""));
        }
        environment.putAll(variables);
        return builder;
    }

    /** Makes all but {@code scratch} read-only, for any user. */
    void seal(Path scratch) throws IOException {
        shell(root, "chmod -R a=rX . && chmod 1777 " + scratch);
    }

    /** Lets the test delete the folder. */
    void unseal() throws IOException {
        shell(root, "chmod -R u+w .");
    }

    private static void shell(Path folder, String script) throws IOException {
        Programs.run("", "bash", "-ec", "cd \"$0\"; " + script, folder.toString());
    }
}
