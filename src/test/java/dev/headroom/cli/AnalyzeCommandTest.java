package dev.headroom.cli;

import static dev.headroom.cli.TestAnalyses.command;
import static dev.headroom.hprof.AndroidDump.OBJECT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.art.AppCode;
import dev.headroom.cli.TestAnalyses.Printed;
import dev.headroom.heap.DumpAdvice;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.mapping.Mapping;
import dev.headroom.perfetto.Traces;
import dev.headroom.testing.Api;
import dev.headroom.testing.JarServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalyzeCommandTest {
    /** A desktop app that leaks an object which it watches, and dumps itself. */
    private static final String LEAKING_APP = """
            package leakcanary;

            import com.sun.management.HotSpotDiagnosticMXBean;
            import java.lang.management.ManagementFactory;
            import java.util.*;

            public class KeyedWeakReference extends java.lang.ref.WeakReference<Object> {
                static final Map<String, Object> screens = new HashMap<>();
                static KeyedWeakReference watcher;
                final String key = "1";

                record Screen(byte[] pixels) {}

                KeyedWeakReference(Object watched) {
                    super(watched);
                }

                public static void main(String[] args) throws Exception {
                    screens.put("private", new Screen(new byte[20_000_000]));
                    watcher = new KeyedWeakReference(screens.get("private"));
                    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void findsTheLeakInARealJvmsGzippedDumpAndLeavesNoCopy() throws Exception {
        Path source = Files.writeString(folder.resolve("KeyedWeakReference.java"), LEAKING_APP);
        Path dump = folder.resolve("app.hprof");
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", "", "-d", folder.toString(), source.toString()))
                .isZero();
        assertThat(java("-cp", folder.toString(), "leakcanary.KeyedWeakReference", dump.toString())
                        .exitCode())
                .isZero();
        Path zipped = Files.write(folder.resolve("app.hprof.gz"), Api.gzip(Files.readAllBytes(dump)));
        Path temporary = Files.createDirectory(folder.resolve("tmp"));

        Printed result = headroom("-Djava.io.tmpdir=" + temporary, zipped);

        assertThat(result.err()).isEmpty();
        assertThat(result.out()).doesNotContain("private");
        assertThat(result.analysis().leaks())
                .singleElement()
                .satisfies(leak -> assertThat(leak.retainedBytes()).isEqualTo(20_000_008));
        assertThat(result.analysis().retainers().get(0).heldBy())
                .isEqualTo("leakcanary.KeyedWeakReference$Screen.pixels");
        TestAnalyses.assertLeaksEqualStockSharks(result.analysis(), dump);
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void saysWhenItsHeapIsTooSmall() throws Exception {
        Printed result = headroom(
                "-Xmx24m",
                TestAnalyses.write(folder, 34, dump -> dump.statics("App", Map.of("head", dump.chain(600_000, 0)))));

        assertThat(result.exitCode()).isEqualTo(AnalyzeCommand.OUT_OF_MEMORY);
        assertThat(result.err()).hasLineCount(1).contains("-Xmx");
    }

    @Test
    void restoresNamesAtOnceOrLaterAlike() throws IOException {
        Path clear = app("com.example.Store", "pages");
        Path obfuscated = app("a.b", "c");
        Path mapping = Files.writeString(
                folder.resolve("mapping.txt"), "com.example.Store -> a.b:\n    java.util.List pages -> c\n");

        DumpAnalysis expected = command(clear.toString(), "--json").analysis();
        DumpAnalysis later = command(obfuscated.toString(), "--json").analysis().restored(Mapping.of(mapping));

        assertThat(command("--json", "--mapping", mapping.toString(), obfuscated.toString())
                        .analysis())
                .isEqualTo(expected);
        assertThat(later.retainers()).isEqualTo(expected.retainers());
        assertThat(later.classes()).containsExactlyInAnyOrderElementsOf(expected.classes());
        assertThat(later.leaks().get(0).trace()).contains("com.example.Store instance", "Store.pages");
    }

    @Test
    void printsAReportOrJsonThatReadsBack() throws IOException {
        Path dump = app("com.example.Store", "pages");

        assertThat(command(dump.toString()).out())
                .contains(
                        "Android API 34",
                        "LEAKS",
                        "╰→ com.example.FeedActivity",
                        "com.example.Store.pages",
                        "Look at Store.pages",
                        "app-main");
        assertThat(command(dump.toString(), "--json", "--growth-limit=16M").analysis())
                .isEqualTo(DumpAdvice.added(TestAnalyses.analyze(dump), AppCode.UNKNOWN));
        assertThat(command("--help").out()).startsWith("Usage:");
    }

    @Test
    void readsTheChosenGraphOfATrace() throws IOException {
        byte[] graphs = Traces.of(Traces.of(Traces.strings(1, 1, 3)), Traces.of(Traces.strings(2, 1, 9)));
        String trace = Files.write(folder.resolve("trace"), graphs).toString();

        assertThat(command(trace, "--json").analysis().objects()).isEqualTo(9);
        assertThat(command(trace, "--json", "--graph", "1").analysis().objects())
                .isEqualTo(3);
        assertThat(command(trace, "--graph=0").exitCode()).isEqualTo(AnalyzeCommand.WRONG_USAGE);
    }

    @Test
    void showsProgressOnATerminal() {
        var err = new ByteArrayOutputStream();
        new AnalyzeCommand(
                        new PrintStream(OutputStream.nullOutputStream(), true, UTF_8),
                        new PrintStream(err, true, UTF_8),
                        true)
                .run(List.of(app("A", "b").toString()));

        assertThat(err.toString(UTF_8)).contains("Tracing leaks").endsWith("\r\033[K");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --json                       | 2 | Name the dump
            nowhere.hprof                | 2 | No such file
            pom.xml pom.xml              | 2 | one dump
            pom.xml --jsno               | 2 | Unknown option --jsno
            pom.xml --mapping            | 2 | needs a value
            pom.xml --mapping pom.xml    | 2 | Cannot read the mapping
            pom.xml --growth-limit 256   | 2 | 1M or more
            pom.xml --growth-limit lots  | 2 | 1M or more
            pom.xml                      | 4 | not an hprof
            """)
    void failsWithOneLine(String arguments, int exitCode, String cause) {
        Printed result = command(arguments.split(" "));

        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.err()).hasLineCount(1).contains(cause);
        assertThat(result.out()).isEmpty();
    }

    private Path app(String store, String field) {
        return TestAnalyses.write(folder, 34, dump -> {
            dump.type(store, OBJECT, field);
            long pages = dump.list(dump.bytes(100_000), dump.destroyedActivity(0));
            dump.statics("com.example.App", Map.of("store", dump.object(store, field, pages)));
        });
    }

    private Printed headroom(String jvmOption, Path dump) throws Exception {
        return java(
                jvmOption,
                "-cp",
                System.getProperty("java.class.path"),
                "dev.headroom.Headroom",
                "analyze",
                dump.toString(),
                "--json");
    }

    private Printed java(String... arguments) throws Exception {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        var command = new ProcessBuilder(
                Stream.concat(Stream.of(JarServer.JAVA), Stream.of(arguments)).toList());
        // A JVM announces these on standard error.
        command.environment().remove("JAVA_TOOL_OPTIONS");
        int exitCode = command.redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start()
                .waitFor();
        return new Printed(exitCode, Files.readString(out), Files.readString(err));
    }
}
