package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.heap.DumpAnalysis;
import dev.headroom.hprof.AndroidDump;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.shark.StockShark;
import dev.headroom.telemetry.LeakTrace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the tests of dump analysis share. */
public final class TestAnalyses {
    private static final Pattern VERDICT = Pattern.compile("Leaking: \\w+");

    private TestAnalyses() {}

    public static Path write(Path folder, int apiLevel, Consumer<AndroidDump> content) {
        Path file = folder.resolve(UUID.randomUUID() + ".hprof");
        try (var dump = new AndroidDump(file, apiLevel)) {
            content.accept(dump);
        }
        return file;
    }

    public static DumpAnalysis analyze(Path file) throws IOException {
        return new DumpAnalyzer(null, 16L << 20, step -> {}).analyze(file);
    }

    public static DumpAnalysis analyze(byte[] file) {
        return new DumpAnalyzer(null, null, step -> {}).analyze(ByteBuffer.wrap(file));
    }

    /** What the command printed, and how it ended. */
    public record Printed(int exitCode, String out, String err) {
        JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }

        DumpAnalysis analysis() {
            return JsonMapper.shared().readValue(out, DumpAnalysis.class);
        }
    }

    public static Printed command(String... arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int exitCode = new AnalyzeCommand(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), false)
                .run(List.of(arguments));
        return new Printed(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Compares signatures, counts, and each trace as the reader of posted traces sees it. */
    public static void assertLeaksEqualStockSharks(DumpAnalysis analysis, Path file) throws IOException {
        assertThat(analysis.leaks().stream()
                        .map(leak -> essence(leak.leakCanarySignature(), leak.count(), leak.trace())))
                .containsExactlyInAnyOrderElementsOf(StockShark.leaks(file, analysis.apiLevel() != null).stream()
                        .map(leak -> essence(
                                leak.getSignature(), leak.getLeakTraces().size(), leak.toString()))
                        .toList());
    }

    private static List<Object> essence(String signature, int count, String text) {
        LeakTrace trace = LeakCanaryText.parse(text).get(0);
        assertThat(trace.leakCanarySignature()).isEqualTo(signature);
        List<String> verdicts =
                VERDICT.matcher(text).results().map(MatchResult::group).toList();
        return Arrays.asList(
                signature,
                count,
                verdicts,
                trace.gcRoot(),
                trace.steps(),
                trace.leakingClass(),
                trace.libraryPattern());
    }
}
