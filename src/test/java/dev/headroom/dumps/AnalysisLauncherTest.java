package dev.headroom.dumps;

import static dev.headroom.dumps.TestDumps.awaitChild;
import static dev.headroom.dumps.TestDumps.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headroom.cli.AnalyzeCommand;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.unit.DataSize;

/** The child process, and the bounds on it. */
class AnalysisLauncherTest {
    private static final byte[] DUMP = TestDumps.leaking(500_000);

    @TempDir
    Path temporary;

    @Test
    void aDumpThatNeedsTooMuchMemoryNamesTheSetting() {
        byte[] big = TestDumps.of(34, dump -> dump.statics("com.example.App", Map.of("all", dump.chain(500_000, 0))));

        assertThatThrownBy(() -> new AnalysisLauncher(settings(16, Duration.ofMinutes(1)))
                        .analyse(new ByteArrayInputStream(big), big.length, ChildMappings.NONE, null, () -> {}))
                .isInstanceOf(UnfitDump.class)
                .hasMessageContainingAll("16 MiB", "headroom.dumps.analysis-heap");
    }

    @Test
    void aChildThatTakesTooLongIsKilled() {
        var child = CompletableFuture.supplyAsync(() -> awaitChild(ProcessHandle.current()));

        // It waits for a last byte that never comes.
        assertThatThrownBy(() -> new AnalysisLauncher(settings(64, Duration.ofSeconds(1)))
                        .analyse(new ByteArrayInputStream(DUMP), DUMP.length + 1, ChildMappings.NONE, null, () -> {}))
                .isInstanceOf(UnfitDump.class)
                .hasMessageContaining("headroom.dumps.analysis-timeout");
        await().until(() -> !child.join().isAlive());
    }

    @Test
    void troubleWhileReadingTheDumpIsNotBlamedOnTheDump() {
        InputStream failing = new SequenceInputStream(
                new ByteArrayInputStream(DUMP, 0, 100),
                new BrokenInputStream(new IllegalStateException("No database")));

        assertThatThrownBy(() -> new AnalysisLauncher(settings(64, Duration.ofMinutes(1)))
                        .analyse(failing, DUMP.length, ChildMappings.NONE, null, () -> {}))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("No database");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theChildHasNoSecretsAndNoNamedCopyAndEndsWithItsParentsPipe() throws Exception {
        ProcessBuilder command = ChildCommand.of(DataSize.ofMegabytes(64), DUMP.length, null);
        command.command()
                .replaceAll(word -> word.startsWith("-Djava.io.tmpdir=") ? "-Djava.io.tmpdir=" + temporary : word);
        Process child = command.start();
        try (OutputStream pipe = child.getOutputStream()) {
            // More than a pipe holds, so the child has begun its copy.
            pipe.write(DUMP, 0, DUMP.length - 1);
            pipe.flush();

            assertThat(temporary).isEmptyDirectory();
            assertThat(Files.readString(Path.of("/proc/" + child.pid() + "/environ")))
                    .matches("((LANG|LC_\\w+)=[^\0]*\0)*");
            pipe.write(DUMP[DUMP.length - 1]);
        }

        assertThat(child.waitFor()).isEqualTo(AnalyzeCommand.FAILED);
        assertThat(child.getInputStream()).isEmpty();
    }
}
