package dev.headroom.hprof;

import static dev.headroom.cli.TestAnalyses.analyze;
import static dev.headroom.hprof.AndroidDump.OBJECT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.testing.Corpus;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Dumps as the SDK's jar strips them, beside the whole ones. It fails if the analysis comes to read a blanked value.
 */
class StrippedDumpsIT {
    private static final Path SDK = Path.of("sdk/library/target/headroom-sdk.jar");

    private static URLClassLoader sdk;

    @TempDir
    Path folder;

    @BeforeAll
    static void loadTheSdk() throws IOException {
        assertThat(SDK).as("Build it with mvn -f sdk/pom.xml package").exists();
        sdk = new URLClassLoader(new URL[] {SDK.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    }

    @AfterAll
    static void closeTheSdk() throws IOException {
        sdk.close();
    }

    @Test
    void realDumpsKeepTheirLeaksSignaturesAndSizes() throws Exception {
        for (String name : List.of("dialer", "leak_service_binder", "leak_service_binder_ignored", "jvm_ahat_RI")) {
            assertSameAnalysis(corpus("heap-dumps/" + name + ".hprof.gz"));
        }
    }

    @Test
    void aRealAndroidDumpLosesItsStrings() throws Exception {
        Path whole = corpus("heap-dumps/leak_service_binder.hprof.gz");
        String text = new String("/data/app/".getBytes(UTF_16BE), ISO_8859_1);
        try (var in = new GZIPInputStream(Files.newInputStream(whole))) {
            assertThat(new String(in.readAllBytes(), ISO_8859_1).contains(text)).isTrue();
        }

        assertThat(Files.readString(strip(whole), ISO_8859_1).contains(text)).isFalse();
    }

    @Test
    void randomHeapsKeepTheirWholeAnalysis() throws Exception {
        for (int seed = 0; seed < 60; seed++) {
            Path whole = folder.resolve(seed + ".hprof");
            RandomDump.write(whole, seed);
            assertSameAnalysis(whole);
        }
    }

    @Test
    void blankedBitmapsAreNotCalledDuplicates() throws Exception {
        Path onHeap = TestAnalyses.write(folder, 25, dump -> {
            long pictures = dump.list(dump.bitmap(20, 20, 1), dump.bitmap(20, 20, 2));
            long cache = dump.object("android.util.LruCache", "map", pictures, "size", 2, "maxSize", 9);
            dump.statics("com.example.App", Map.of("cache", cache));
        });
        Path withCopies = CopiedBitmaps.write(folder, true);

        for (Path whole : List.of(onHeap, withCopies)) {
            assertThat(analyze(whole).bitmaps().duplicates()).isNotNull();
            assertThat(assertSameAnalysis(whole).bitmaps().duplicates()).isNull();
        }
        assertThat(Stream.of(withCopies, strip(withCopies)))
                .map(file -> Files.readString(file, ISO_8859_1).contains("\7".repeat(100)))
                .as("whether a copy's pixels are in the file")
                .containsExactly(true, false);
    }

    @Test
    void aNumberThatR8RenamedIsUnknownAndNotZero() throws Exception {
        Path whole = TestAnalyses.write(folder, 30, dump -> {
            dump.type("a.a", OBJECT, "a", "int b", "int c");
            dump.statics("com.example.App", Map.of("cache", dump.object("a.a", "a", dump.bytes(99), "b", 2, "c", 9)));
        });
        String mapping = Files.writeString(folder.resolve("mapping.txt"), """
                        androidx.collection.LruCache -> a.a:
                            java.util.Map map -> a
                            int size -> b
                            int maxSize -> c
                        """).toString();

        assertThat(Stream.of(whole, strip(whole)))
                .map(file -> TestAnalyses.command(file.toString(), "--json", "--mapping", mapping)
                        .out()
                        .replaceAll("\\s", ""))
                .allMatch(json -> json.contains("androidx.collection.LruCache"))
                .map(json -> json.contains("\"maxSize\":9") + " " + json.contains("\"maxSize\":0"))
                .containsExactly("true false", "false false");
    }

    @Test
    void perfettosGraphsGoAsTheyAre() throws Exception {
        try (Stream<Path> files = Files.list(corpus("heap-graphs/perfetto"))) {
            List<Path> graphs = files.filter(Files::isRegularFile).toList();
            assertThat(graphs).isNotEmpty();
            for (Path graph : graphs) {
                assertThat(strip(graph)).hasSameBinaryContentAs(graph);
            }
        }
    }

    /** They still hold private data, in a layout that the SDK does not read. */
    @Test
    void otherToolsTrimmedDumpsAreRefused() {
        for (String name : List.of("leak_service_binder.tailor", "leak_service_binder.koom.hprof.gz")) {
            Path trimmed = corpus("heap-graphs/" + name);
            assertThatThrownBy(() -> strip(trimmed)).cause().asString().contains("Unstrippable");
        }
    }

    /** Returns that of the stripped dump. */
    private DumpAnalysis assertSameAnalysis(Path whole) throws Exception {
        DumpAnalysis expected = analyze(whole);
        DumpAnalysis stripped = analyze(strip(whole));
        assertThat(stripped)
                .as("%s", whole)
                .usingRecursiveComparison()
                .ignoringFields("notes", "bitmaps.duplicates", "bitmaps.duplicateBytes")
                .isEqualTo(expected);
        assertThat(stripped.notes().get(0)).contains("The SDK stripped");
        assertThat(stripped.notes().subList(1, stripped.notes().size())).isEqualTo(expected.notes());
        return stripped;
    }

    /** The SDK is no dependency of the server's, and its stripper is not public. */
    private Path strip(Path whole) throws Exception {
        Class<?> allowlist = sdk.loadClass("dev.headroom.sdk.Allowlist");
        var forDevice = allowlist.getDeclaredConstructor(List.class);
        var strip = sdk.loadClass("dev.headroom.sdk.DumpFiles")
                .getDeclaredMethod("strip", File.class, OutputStream.class, allowlist);
        forDevice.setAccessible(true);
        strip.setAccessible(true);
        Path stripped = Files.createTempFile(folder, "", ".hprof");
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(stripped))) {
            strip.invoke(null, whole.toFile(), out, forDevice.newInstance(List.of("Acme", "AB1C")));
        }
        return stripped;
    }

    private static Path corpus(String file) {
        return Corpus.folder().resolve(file);
    }
}
