package dev.headroom.dumps;

import dev.headroom.cli.OptimisingCompiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** Starts this program again, however it was started itself, with none of its secrets or JVM options. */
final class ChildCommand {
    private static final String MAIN = "dev.headroom.Headroom";
    private static final String FAT_JAR_MAIN = "org.springframework.boot.loader.launch.JarLauncher";

    /** What a JVM needs to start, and to read file names that are not ASCII. */
    private static final Set<String> INHERITED = Set.of("LANG", "LC_ALL", "LC_CTYPE", "SystemRoot");

    private ChildCommand() {}

    static ProcessBuilder of(DataSize heap, long dumpBytes, @Nullable Long growthLimitBytes) {
        // In the fat jar, and in its layers with the launcher, only Spring Boot's own class loader sees our classes.
        boolean plainClassPath = ClassLoader.getSystemResource(MAIN.replace('.', '/') + ".class") != null;
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap.toMegabytes() + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=" + (dumpBytes < OptimisingCompiler.LARGE_DUMP_BYTES ? 1 : 4),
                // The analysis fills fresh arrays and jumps about in them, which small pages make slow.
                // Only Linux knows the option for large ones.
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:+UseTransparentHugePages",
                // A core file or a crash log would hold parts of the dump.
                "-XX:-CreateCoredumpOnCrash",
                "-XX:+SuppressFatalErrorMessage",
                "-XX:-UsePerfData",
                // Standard output is for the result alone.
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                "-cp",
                System.getProperty("java.class.path"),
                plainClassPath ? MAIN : FAT_JAR_MAIN,
                AnalysisChild.NAME,
                String.valueOf(dumpBytes)));
        if (growthLimitBytes != null) {
            command.add("--growth-limit=" + growthLimitBytes);
        }
        var builder = new ProcessBuilder(command);
        builder.environment().keySet().retainAll(INHERITED);
        return builder;
    }
}
