package dev.headroom.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionTimeoutException;

/** {@code target/headroom.jar} as a process of its own, started from another folder. */
public final class JarServer implements AutoCloseable {
    public static final Path JAR = Path.of("target/headroom.jar").toAbsolutePath();
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** Tests want a quick start more than peak speed. */
    public static final List<String> QUICK_START = List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    /** Those of the Dockerfile. */
    public static final List<String> IMAGE_OPTIONS =
            List.of("-Xmx512m", "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError");

    private final Process process;
    private final Path log;
    private final Api api;

    public JarServer(Path folder, Map<String, String> environment) throws IOException {
        this(folder, environment, QUICK_START);
    }

    /**
     * Its data and log go in {@code folder}. It has the tests' admin token, unless {@code environment} says otherwise.
     */
    public JarServer(Path folder, Map<String, String> environment, List<String> jvmOptions) throws IOException {
        this(folder, environment, List.of(JAVA), jvmOptions, JAR);
    }

    public JarServer(Path folder, Map<String, String> environment, List<String> java, List<String> jvmOptions, Path jar)
            throws IOException {
        List<String> command = new ArrayList<>(java);
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", jar.toString()));
        log = Files.createTempFile(Files.createDirectories(folder), "headroom", ".log");
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        Map<String, String> variables = builder.environment();
        variables.putAll(Map.of(
                "SERVER_PORT",
                String.valueOf(Programs.freePort()),
                "SERVER_ADDRESS",
                "127.0.0.1",
                "HEADROOM_DATA_DIR",
                folder.resolve("data").toString(),
                "HEADROOM_ADMIN_TOKEN",
                Api.ADMIN_TOKEN));
        variables.putAll(environment);
        api = new Api("http://127.0.0.1:" + variables.get("SERVER_PORT"), variables.get("HEADROOM_ADMIN_TOKEN"));
        process = builder.start();
    }

    /** Waits until it is ready. */
    public Api api() {
        try {
            await().atMost(Duration.ofMinutes(3))
                    .pollInterval(Duration.ofMillis(200))
                    .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                    .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
                    .until(() -> api.readiness() == 200);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("It did not get ready.\n" + log(), e);
        }
        return api;
    }

    public String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    /** As {@code kill -9}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
