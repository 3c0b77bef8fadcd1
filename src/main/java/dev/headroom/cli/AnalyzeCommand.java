package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.BufferAllocationException;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.DumpAdvice;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.ObfuscatedNames;
import dev.headroom.mapping.Mapping;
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

/** {@code java -jar headroom.jar analyze}. The service runs it too, as a child process, and reads its exit code. */
public final class AnalyzeCommand {
    public static final String NAME = "analyze";

    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int WRONG_USAGE = 2;

    /** Only with --fail-on-growth. Otherwise 3 is the JVM's own, for -XX:+ExitOnOutOfMemoryError. */
    public static final int GREW = 3;

    /** With the cause as one line on standard error. */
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

    /** As {@link #runInProcess}, in a JVM that a user has started, and so without the options that suit the command. */
    public static int runFromShell(List<String> arguments) {
        try (var meanwhile = new Meanwhile()) {
            var unused = meanwhile.start(() -> OptimisingCompiler.turnOffForSmallDump(arguments));
            return runInProcess(arguments);
        }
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
        Mapping baselineMapping;
        try {
            options = AnalyzeOptions.parse(arguments);
            mapping = options.mapping() == null ? null : Mapping.of(options.mapping());
            baselineMapping = options.baselineMapping() == null ? mapping : Mapping.of(options.baselineMapping());
        } catch (IOException | UnreadableTextException e) {
            return fail(WRONG_USAGE, "Cannot read the mapping: " + e.getMessage());
        } catch (IllegalArgumentException e) {
            return fail(WRONG_USAGE, e.getMessage() + ". See analyze --help");
        }
        try {
            return analyze(options, mapping, baselineMapping);
        } catch (BadDumpException e) {
            return fail(BAD_DUMP, e.getMessage());
        } catch (OutOfMemoryError | BufferAllocationException e) {
            // HPPC's collections throw the second in place of the first.
            return fail(
                    OUT_OF_MEMORY,
                    "Out of memory: this dump needs more than a Java heap of "
                            + ByteSizes.format(Runtime.getRuntime().maxMemory()) + ". Raise it with -Xmx");
        } catch (IOException e) {
            return fail(FAILED, "Cannot read the dump, or inflate it in java.io.tmpdir: " + e);
        }
    }

    private int analyze(AnalyzeOptions options, @Nullable Mapping mapping, @Nullable Mapping baselineMapping)
            throws IOException {
        DumpAnalysis analysis = new DumpAnalyzer(mapping, options.growthLimitBytes(), step -> progress(step + "..."))
                .choosingGraph(options.graph())
                .analyze(options.file());
        DumpAnalysis noted = DumpAdvice.added(ObfuscatedNames.noted(analysis, mapping != null), options.appCode());
        Outcome outcome = options.baseline() == null
                ? new Outcome(noted, null)
                : Outcome.compared(baseline(options.baseline(), baselineMapping), noted);
        String result = options.json() ? outcome.json() + "\n" : TextReport.of(outcome);
        progress("");
        out.print(result);
        return out.checkError() ? fail(FAILED, "Cannot write the result") : finish(options, outcome);
    }

    private DumpAnalysis baseline(Path file, @Nullable Mapping mapping) throws IOException {
        try {
            if (Baseline.isSavedAnalysis(file)) {
                DumpAnalysis saved = Baseline.read(file);
                return mapping != null && ObfuscatedNames.areIn(saved) ? saved.restored(mapping) : saved;
            }
            var analyzer = new DumpAnalyzer(mapping, null, step -> progress("Baseline: " + step + "..."));
            return ObfuscatedNames.noted(analyzer.analyze(file), mapping != null);
        } catch (BadDumpException e) {
            throw new BadDumpException("The baseline: " + e.getMessage());
        }
    }

    private int finish(AnalyzeOptions options, Outcome outcome) {
        if (options.html() != null) {
            try {
                Files.writeString(
                        options.html(),
                        HtmlReport.of(String.valueOf(options.file().getFileName()), outcome));
            } catch (IOException e) {
                return fail(FAILED, "Cannot write the page: " + e);
            }
        }
        Long allowed = options.allowedGrowthBytes();
        if (allowed != null && outcome.since() != null && outcome.since().deltaBytes() > allowed) {
            return fail(
                    GREW,
                    "The reachable heap grew by "
                            + ByteSizes.format(outcome.since().deltaBytes()) + ", which is over "
                            + ByteSizes.format(allowed));
        }
        return DONE;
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
