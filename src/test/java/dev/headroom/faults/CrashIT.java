package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import dev.headroom.testing.Programs;
import dev.headroom.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar on its embedded database, under load. */
class CrashIT {
    @Test
    void theServiceAndItsDatabaseAreKilledAndRestarted(@TempDir Path folder) throws Exception {
        Map<String, String> environment =
                Map.of("SERVER_PORT", String.valueOf(Programs.freePort()), "TZ", "America/St_Johns");
        try (var first = new JarServer(folder, environment);
                var traffic = new Traffic(first.api().newApp(), Clock.systemUTC())) {
            traffic.awaitProgress();
            traffic.awaitUnavailable(() -> {
                ProcessHandle postmaster = TestDatabase.postmaster(folder.resolve("data"));
                return Stream.concat(Stream.of(postmaster), postmaster.children().toList().stream())
                        .map(ProcessHandle::destroyForcibly)
                        .toList();
            });
            traffic.awaitProgress();
            // PostgreSQL's fast shutdown.
            traffic.awaitUnavailable(() -> Programs.run(
                    "",
                    "sh",
                    "-c",
                    "kill -INT "
                            + TestDatabase.postmaster(folder.resolve("data")).pid()));
            traffic.awaitProgress();
            first.kill();
            try (var second = new JarServer(folder, environment)) {
                second.api();
                traffic.awaitProgress();
                traffic.finishAndCheck();
            }
        }
    }

    @Test
    void theDiskFillsUp(@TempDir Path folder) throws Exception {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        assumeTrue(
                new ProcessBuilder(
                                        Programs.find("sh"),
                                        "-c",
                                        "mount -t tmpfs -o size=200m tmpfs \"$0\"",
                                        disk.toString())
                                .start()
                                .waitFor()
                        == 0,
                "mounting a small disk takes root");
        try (var server = new JarServer(folder, Map.of("HEADROOM_DATA_DIR", disk.toString()));
                var traffic = new Traffic(server.api().newApp(), Clock.systemUTC())) {
            traffic.awaitProgress();
            Api api = server.api();
            Path filler = disk.resolve("filler");
            traffic.awaitUnavailable(() -> Programs.run("", "sh", "-c", "! cat /dev/zero > \"$0\"", filler.toString()));
            assertThat(server.log()).contains("No space left");
            assertThat(api.get("/actuator/health/liveness").status()).isEqualTo(200);
            Files.delete(filler);
            traffic.awaitProgress();
            traffic.finishAndCheck();
        } finally {
            Programs.run("", "umount", "--lazy", disk.toString());
        }
    }
}
