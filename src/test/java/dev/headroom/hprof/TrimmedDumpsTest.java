package dev.headroom.hprof;

import static dev.headroom.cli.TestAnalyses.analyze;
import static dev.headroom.hprof.AndroidDump.ACTIVITY;
import static dev.headroom.hprof.AndroidDump.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.dumps.TestDumps;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.testing.Api;
import dev.headroom.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shark.GcRoot;

/** KOOM's and Tailor's dumps, beside the whole dumps that they were made from. */
class TrimmedDumpsTest {
    @TempDir
    Path folder;

    @Test
    void giveTheWholeDumpsAnalysisButForItsPixels() throws IOException {
        byte[] whole = TestDumps.of(25, TrimmedDumpsTest::leakingApp);
        DumpAnalysis expected = analyze(whole);
        assertThat(expected.leaks())
                .extracting(TracedLeak::leakingClass)
                .containsExactlyInAnyOrder("androidx.fragment.app.Fragment", ACTIVITY);
        assertThat(expected.bitmaps().duplicates()).isEqualTo(1);
        assertThat(expected.notes()).isEmpty();

        byte[] koom = TrimmedDumps.koom(whole);
        byte[] tailor = TrimmedDumps.tailor(whole);
        Map<String, List<byte[]>> filesByTool = Map.of(
                "KOOM", List.of(koom, Api.gzip(koom)),
                "Tailor",
                        List.of(
                                tailor,
                                TrimmedDumps.deflated(tailor),
                                Api.gzip(tailor),
                                Api.gzip(TrimmedDumps.deflated(tailor))));
        for (String tool : filesByTool.keySet()) {
            for (byte[] file : filesByTool.get(tool)) {
                DumpAnalysis analysis = analyzeFile(file);

                assertThat(analysis)
                        .usingRecursiveComparison()
                        .ignoringFields("notes", "growthLimitBytes", "bitmaps.duplicates", "bitmaps.duplicateBytes")
                        .isEqualTo(expected);
                assertThat(analysis.bitmaps().duplicates()).isNull();
                assertThat(analysis.notes()).singleElement().asString().startsWith(tool + " left out");
            }
        }
    }

    @Test
    void koomLosesWhatOnlyPreloadedObjectsHold() throws IOException {
        byte[] whole = TestDumps.of(25, dump -> {
            long lost = dump.destroyedActivity(0);
            dump.space("zygote");
            long preloaded = dump.list(lost, dump.string("preloaded"));
            dump.space("app");
            long kept = dump.destroyedActivity(dump.bytes(100));
            dump.statics("com.example.App", Map.of("preloaded", preloaded, "kept", kept));
        });

        assertThat(analyze(whole).leaks()).hasSize(2);
        assertThat(analyze(TrimmedDumps.koom(whole)).leaks())
                .extracting(TracedLeak::trace)
                .singleElement()
                .asString()
                .contains("App.kept");
    }

    @Test
    void areKnownToBeCutOffWhereverTheyEnd() throws IOException {
        byte[] whole = TestDumps.of(25, TrimmedDumpsTest::leakingApp);
        byte[] tailor = TrimmedDumps.tailor(whole);
        for (byte[] file : List.of(TrimmedDumps.koom(whole), tailor, TrimmedDumps.deflated(tailor))) {
            for (int missing : new int[] {1, 15, 40, 200}) {
                assertThatThrownBy(() -> analyzeFile(Arrays.copyOf(file, file.length - missing)))
                        .hasMessageContaining("cut off");
            }
        }
    }

    @Test
    void areKnownToBeDamaged() throws IOException {
        byte[] whole = TestDumps.of(25, dump -> dump.root(new GcRoot.Unknown(dump.list(dump.bytes(50)))));
        byte[] koom = TrimmedDumps.koom(whole);
        byte[] tailor = TrimmedDumps.tailor(whole);
        // The tag of the root, whose id is followed only by the heap's end.
        koom[koom.length - 9 - 5] = 0x77;
        tailor[tailor.length - 1 - 5] = 0x77;

        for (byte[] file : List.of(koom, tailor)) {
            assertThatThrownBy(() -> analyze(file)).hasMessageContainingAll("damaged", "unknown kind 0x77");
        }
    }

    /** These files are the tools' own output, from the folder that {@code headroom.test.corpus} names. */
    @Test
    void ofTheRealToolsAgreeWithTheirOriginal() throws IOException {
        DumpAnalysis whole = analyze(Corpus.folder().resolve("heap-dumps/leak_service_binder.hprof.gz"));

        DumpAnalysis tailor = analyze(Corpus.folder().resolve("heap-graphs/leak_service_binder.tailor"));
        DumpAnalysis koom = analyze(Corpus.folder().resolve("heap-graphs/leak_service_binder.koom.hprof.gz"));

        assertThat(tailor.leaks()).isEqualTo(whole.leaks());
        assertThat(tailor.classes()).isEqualTo(whole.classes());
        assertThat(tailor.reachableBytes()).isEqualTo(whole.reachableBytes());
        assertThat(koom.leaks())
                .extracting(TracedLeak::leakCanarySignature)
                .containsExactlyInAnyOrderElementsOf(whole.leaks().stream()
                        .map(TracedLeak::leakCanarySignature)
                        .toList());
    }

    /** The Fragment's leak depends on a string. So does ignoring the Activity that is a local of the main thread. */
    private static void leakingApp(AndroidDump dump) {
        dump.space("app");
        long mainThread = dump.thread("main", dump.destroyedActivity(0));
        dump.thread("worker", dump.destroyedActivity(dump.longs(1, 2, 3)));
        long looper = dump.newId();
        dump.root(new GcRoot.StickyClass(
                dump.declare("android.os.Looper", OBJECT, Map.of("sMainLooper", looper), "mThread")));
        dump.objectAt(looper, "android.os.Looper", "mThread", mainThread);
        long pictures = dump.list(dump.bitmap(20, 20, 1), dump.bitmap(20, 20, 1), dump.bitmap(20, 20, 2));
        long fragments = dump.list(dump.androidxFragment("RESUMED", 0), dump.androidxFragment("DESTROYED", pictures));
        dump.statics("com.example.App", Map.of("fragments", fragments));
    }

    private DumpAnalysis analyzeFile(byte[] content) throws IOException {
        return analyze(Files.write(Files.createTempFile(folder, "", ""), content));
    }
}
