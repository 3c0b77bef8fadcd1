package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.mapping.Mapping;
import dev.headroom.shark.IgnoredReferences;
import dev.headroom.text.ByteSizes;
import dev.headroom.text.UnreadableTextException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/** {@code java -jar headroom.jar analyze}. The service runs it too, as a child process, and reads its exit code. */
public final class AnalyzeCommand {
    public static final String NAME = "analyze";

    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int WRONG_USAGE = 2;

    /** With the cause as one line on standard error. 3 is the JVM's own, for -XX:+ExitOnOutOfMemoryError. */
    public static final int BAD_DUMP = 4;

    public static final int OUT_OF_MEMORY = 5;

    private static final String CLEAR_LINE = "\r\033[K";

    private final PrintStream out;
    private final PrintStream err;
    private final boolean showsProgress;

    AnalyzeCommand(PrintStream out, PrintStream err, boolean showsProgress) {
        this.out = out;
        this.err = err;
        this.showsProgress = showsProgress;
    }

    /** Takes the arguments after the command's name, and returns the exit code. */
    public static int runInProcess(List<String> arguments) {
        // Shark formats sizes in the default locale. Traces are drawn with signs that need UTF-8.
        Locale.setDefault(Locale.ROOT);
        var out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        return new AnalyzeCommand(out, System.err, errorsGoToTerminal()).run(arguments);
    }

    int run(List<String> arguments) {
        if (arguments.contains("--help") || arguments.contains("-h")) {
            out.print(AnalyzeOptions.HELP);
            return DONE;
        }
        AnalyzeOptions options;
        Mapping mapping;
        try {
            options = AnalyzeOptions.parse(arguments);
            mapping = options.mapping() == null ? null : Mapping.of(options.mapping());
        } catch (IOException | UnreadableTextException e) {
            return fail(WRONG_USAGE, "Cannot read the mapping: " + e.getMessage());
        } catch (IllegalArgumentException e) {
            return fail(WRONG_USAGE, e.getMessage() + ". See analyze --help");
        }
        try {
            return analyze(options, mapping);
        } catch (BadDumpException e) {
            return fail(BAD_DUMP, e.getMessage());
        } catch (OutOfMemoryError e) {
            return fail(
                    OUT_OF_MEMORY,
                    "Out of memory: this dump needs more than a Java heap of "
                            + ByteSizes.format(Runtime.getRuntime().maxMemory()) + ". Raise it with -Xmx");
        } catch (IOException e) {
            return fail(FAILED, "Cannot read the dump, or inflate it in java.io.tmpdir: " + e);
        }
    }

    private int analyze(AnalyzeOptions options, @Nullable Mapping mapping) throws IOException {
        // On a small dump, loading Shark takes as long as finding the objects. Another core can do it meanwhile.
        var unused = new Meanwhile<>(IgnoredReferences::new);
        DumpAnalysis analysis = new DumpAnalyzer(mapping, options.growthLimitBytes(), step -> progress(step + "..."))
                .choosingGraph(options.graph())
                .analyze(options.file());
        String result = options.json() ? json(analysis) : TextReport.of(analysis);
        progress("");
        out.print(result);
        return out.checkError() ? fail(FAILED, "Cannot write the result") : DONE;
    }

    /** Jackson's mapper would take longer to load than a small dump takes to analyse. Its junior is enough here. */
    private static String json(Object result) {
        return JSON.builder()
                        .enable(
                                JSON.Feature.PRETTY_PRINT_OUTPUT,
                                JSON.Feature.WRITE_NULL_PROPERTIES,
                                JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
                        .build()
                        .asString(result)
                + "\n";
    }

    private int fail(int exitCode, @Nullable String message) {
        progress("");
        err.println(message);
        return exitCode;
    }

    private void progress(String step) {
        if (showsProgress) {
            err.print(CLEAR_LINE + step);
            err.flush();
        }
    }

    /** Java's console says nothing about standard error, so Linux is asked directly. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean errorsGoToTerminal() {
        try {
            String target = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return System.console() != null;
        }
    }
}
