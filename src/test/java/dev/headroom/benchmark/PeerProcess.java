package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A peer's server on loopback. */
final class PeerProcess implements AutoCloseable {
    final Api api;
    private final Process process;

    PeerProcess(Path folder, int port, String readyPath, String... command) throws IOException {
        Path log = Files.createDirectories(folder).resolve("server.log");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        api = new Api("http://127.0.0.1:" + port, null);
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .failFast(() ->
                        assertThat(process.isAlive()).as(Files.readString(log)).isTrue())
                .until(() -> api.get(readyPath).status() == 200);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
