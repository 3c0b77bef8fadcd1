package dev.headroom.cli;

import dev.headroom.art.AppCode;
import dev.headroom.telemetry.GrowthLimits;
import dev.headroom.text.ByteSizes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command line of {@code analyze}. Each dump has a process of its own, which picocli would be slow to start. */
record AnalyzeOptions(
        Path file,
        boolean json,
        @Nullable Path html,
        @Nullable Path baseline,
        @Nullable Path baselineMapping,
        @Nullable Long allowedGrowthBytes,
        @Nullable Path mapping,
        @Nullable Long growthLimitBytes,
        @Nullable Integer graph,
        AppCode appCode) {
    static final String HELP = """
            Usage: java -jar headroom.jar analyze FILE [OPTION]...

            Finds what leaks and what fills the heap in an .hprof of Android or of a desktop JVM,
            or in a Perfetto heap graph: plain, gzipped or in a zip, up to 2 GiB. Needs no server and no database.

              --json               Print the whole analysis as JSON, in place of the report
              --mapping FILE       Restore obfuscated names with R8's or ProGuard's mapping.txt
              --growth-limit SIZE  The app's Runtime.maxMemory(), as 256M or in bytes, to give
                                   each LruCache's share of it
              --graph N            Which of a Perfetto trace's heap graphs to read. The notes
                                   list them. By default, the largest process's last
              --own-packages LIST  The app's packages, with commas between, where the advice
                                   on a leak takes them for a library's
              --html FILE          Also write the analysis as one web page, with a flame graph
              --baseline FILE      Show what grew since an earlier dump, or since its --json
              --baseline-mapping FILE
                                   The baseline's mapping, if it is another build. Default: --mapping
              --fail-on-growth SIZE
                                   Exit with 3 if the reachable heap grew by more, as in 5M
              -h, --help           Print this

            Exit codes: 0 done, with or without leaks; 1 failed; 2 wrong usage; 3 grew too much;
            4 bad dump; 5 out of memory
            """;

    /** Throws IllegalArgumentException with a message for the user. */
    static AnalyzeOptions parse(List<String> arguments) {
        Path file = null;
        boolean json = false;
        Path html = null;
        Path baseline = null;
        Path baselineMapping = null;
        Long allowedGrowth = null;
        Path mapping = null;
        Long growthLimit = null;
        Integer graph = null;
        AppCode appCode = AppCode.UNKNOWN;
        Deque<String> rest = new ArrayDeque<>(arguments);
        while (!rest.isEmpty()) {
            String argument = rest.pop();
            String[] option = argument.split("=", 2);
            if (argument.equals("--json")) {
                json = true;
            } else if (option[0].equals("--html")) {
                html = page(value(option, rest));
            } else if (option[0].equals("--baseline")) {
                baseline = readableFile(value(option, rest));
            } else if (option[0].equals("--baseline-mapping")) {
                baselineMapping = readableFile(value(option, rest));
            } else if (option[0].equals("--fail-on-growth")) {
                allowedGrowth = allowedGrowth(value(option, rest));
            } else if (option[0].equals("--mapping")) {
                mapping = readableFile(value(option, rest));
            } else if (option[0].equals("--growth-limit")) {
                growthLimit = growthLimit(value(option, rest));
            } else if (option[0].equals("--graph")) {
                graph = graph(value(option, rest));
            } else if (option[0].equals("--own-packages")) {
                appCode = appCode.withPackages(List.of(value(option, rest).split(",", -1)));
            } else if (argument.startsWith("-")) {
                throw new IllegalArgumentException("Unknown option " + argument);
            } else if (file != null) {
                throw new IllegalArgumentException("Give one dump at a time");
            } else {
                file = readableFile(argument);
            }
        }
        if (file == null) {
            throw new IllegalArgumentException("Name the dump to analyse");
        }
        if (baseline == null && (allowedGrowth != null || baselineMapping != null)) {
            throw new IllegalArgumentException("--fail-on-growth and --baseline-mapping need a --baseline");
        }
        return new AnalyzeOptions(
                file, json, html, baseline, baselineMapping, allowedGrowth, mapping, growthLimit, graph, appCode);
    }

    private static String value(String[] option, Deque<String> rest) {
        if (option.length == 1 && rest.isEmpty()) {
            throw new IllegalArgumentException(option[0] + " needs a value");
        }
        return option.length == 1 ? rest.pop() : option[1];
    }

    private static Path readableFile(String name) {
        Path path = Path.of(name);
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new IllegalArgumentException(
                    (Files.exists(path) ? "Not a readable file: " : "No such file: ") + name);
        }
        return path;
    }

    private static int graph(String text) {
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("--graph takes a number from 1, not " + text);
        }
        return Integer.parseInt(text);
    }

    /** Where the page's name is forgotten, the dump's follows the option, and must not be overwritten. */
    private static Path page(String name) {
        Path path = Path.of(name);
        if (Files.isRegularFile(path)
                && !name.matches("(?is).*\\.html?")
                && path.toFile().length() > 0) {
            throw new IllegalArgumentException("--html replaces only a file that ends in .html, not " + name);
        }
        return path;
    }

    private static long allowedGrowth(String text) {
        Long bytes = ByteSizes.parse(text);
        if (bytes == null) {
            throw new IllegalArgumentException("--fail-on-growth takes a size, such as 5M or 500K, not " + text);
        }
        return bytes;
    }

    private static long growthLimit(String text) {
        Long bytes = ByteSizes.parse(text);
        if (bytes == null || GrowthLimits.fault("--growth-limit", bytes).isPresent()) {
            throw new IllegalArgumentException(
                    "--growth-limit takes 1M or more, up to 4096G, such as 256M or 268435456, not " + text);
        }
        return bytes;
    }
}
