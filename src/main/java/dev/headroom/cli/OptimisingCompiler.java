package dev.headroom.cli;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * HotSpot's second compiler. The analysis of a small dump is a row of short loops, each over before that compiler's
 * code for it is ready. Until then they run with profiling, and the compiler takes a core, which together almost double
 * the CPU time. A jar cannot bring JVM options, so this does what {@code jcmd Compiler.directives_add} would.
 */
public final class OptimisingCompiler {
    /** For a file of this size and more it does pay. */
    public static final long LARGE_DUMP_BYTES = 64 << 20;

    private OptimisingCompiler() {}

    /**
     * Takes the arguments of {@code analyze}, and returns whether the compiler is now off. Only speed depends on that.
     */
    static boolean turnOffForSmallDump(List<String> arguments) {
        try {
            if (Files.size(AnalyzeOptions.parse(arguments).file()) >= LARGE_DUMP_BYTES) {
                return false;
            }
            Path directives = Files.createTempFile("headroom-", ".json");
            try {
                Files.writeString(directives, "{match: \"*.*\", c2: {Exclude: true}}");
                ManagementFactory.getPlatformMBeanServer()
                        .invoke(
                                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                                "compilerDirectivesAdd",
                                new Object[] {new String[] {directives.toString()}},
                                new String[] {String[].class.getName()});
                return true;
            } finally {
                Files.delete(directives);
            }
        } catch (IllegalArgumentException | IOException | JMException wrongUsageOrAnotherJvm) {
            return false;
        }
    }
}
