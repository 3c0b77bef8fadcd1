package dev.headroom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The SDK's example app on one device, which is a spool folder and a heap's size. Each run is a real JVM. */
public record ExampleInstall(Path spool, int heapMib) {
    private static final Path JAR = Path.of("sdk/example/target/headroom-example.jar");
    private static final Pattern SESSION = Pattern.compile("^session (\\S+)", Pattern.MULTILINE);

    /** Returns its output. */
    public String run(TestApp app, int exitCode, String mode, String... options)
            throws IOException, InterruptedException {
        assertThat(JAR).as("Build it with mvn -f sdk/pom.xml package").exists();
        List<String> command = new ArrayList<>(List.of(
                JarServer.JAVA,
                "-XX:+UseG1GC",
                "-Xmx" + heapMib + "m",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + spool.getParent(),
                "-jar",
                JAR.toString(),
                mode,
                app.api().url(),
                app.key(),
                "--folder=" + spool));
        command.addAll(List.of(options));
        Path output = Files.createTempFile(spool.getParent(), mode, ".log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(process.exitValue()).as(Files.readString(output)).isEqualTo(exitCode);
            return Files.readString(output).strip();
        } finally {
            process.destroyForcibly();
        }
    }

    public static String sessionIn(String output) {
        return SESSION.matcher(output).results().findFirst().orElseThrow().group(1);
    }
}
