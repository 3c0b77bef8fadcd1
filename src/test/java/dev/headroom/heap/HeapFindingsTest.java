package dev.headroom.heap;

import static dev.headroom.cli.TestAnalyses.analyze;
import static dev.headroom.hprof.AndroidDump.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.cli.TextReport;
import dev.headroom.heap.DumpAnalysis.BitmapSize;
import dev.headroom.heap.DumpAnalysis.Bitmaps;
import dev.headroom.heap.DumpAnalysis.ClassTotal;
import dev.headroom.heap.DumpAnalysis.Space;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shark.GcRoot;

class HeapFindingsTest {
    @TempDir
    Path folder;

    @Test
    void namesTheFieldsThatFillTheHeapAndNotWhatHoldsThemAll() throws IOException {
        DumpAnalysis analysis = analyze(TestAnalyses.write(folder, 34, dump -> {
            dump.type("com.example.Store", OBJECT, "pages", "drafts");
            long shared = dump.bytes(50_000);
            long store = dump.object(
                    "com.example.Store",
                    "pages",
                    dump.list(dump.byteArrays(100, 10_000)),
                    "drafts",
                    dump.list(dump.bytes(200_000), shared));
            long app = dump.declare("com.example.App", OBJECT, Map.of("store", store, "shared", shared));
            dump.root(new GcRoot.JniGlobal(dump.chain(1, dump.array(app)), 0));
            dump.bytes(5_000_000);
        }));

        assertThat(analysis.retainers())
                .extracting(Retainer::heldBy, Retainer::retainedBytes)
                .containsExactly(
                        tuple("com.example.Store.pages", 16L + 400 + 1_000_000),
                        tuple("com.example.Store.drafts", 16L + 8 + 200_000),
                        tuple("com.example.App.shared", 50_000L));
        RootPath path = analysis.retainers().get(0).path();
        assertThat(path.gcRoot()).isEqualTo("Global variable in native code");
        assertThat(path.steps()).extracting(RootPath.Step::reference).containsExactly("next", "[x]", "store", "pages");
        assertThat(analysis.heapBytes() - analysis.reachableBytes()).isBetween(5_000_000L, 5_010_000L);
    }

    @Test
    void aRetainersSignatureOutlivesRenumberingAndAnotherWayFromTheRoot() throws IOException {
        assertThat(signature("com.example.Feed$1", "items", 0))
                .isEqualTo(signature("com.example.Feed$7", "items", 3))
                .isNotEqualTo(signature("com.example.Feed$1", "drafts", 0));
    }

    @Test
    void theMainThreadsLocalsCanFillTheHeap() throws IOException {
        Retainer top = analyze(TestAnalyses.write(
                        folder, 34, dump -> dump.thread("main", dump.list(dump.byteArrays(10, 10_000)))))
                .retainers()
                .get(0);

        assertThat(top.className()).isEqualTo("java.util.ArrayList");
        assertThat(top.path().gcRoot()).isEqualTo("Java local variable");
    }

    @Test
    void splitsTheHeapByArtsSpacesAndByClass() throws IOException {
        DumpAnalysis analysis = analyze(TestAnalyses.write(folder, 34, dump -> {
            dump.space("image");
            dump.bytes(100);
            dump.space("zygote");
            dump.bytes(20_000);
            dump.space("app");
            dump.bytes(12 * 1024 - 1);
            dump.bytes(12 * 1024);
            dump.string("x".repeat(13_000));
            dump.array(new long[5_000]);
        }));

        assertThat(analysis.spaces())
                .contains(
                        new Space("image", 1, 100),
                        new Space("zygote", 1, 20_000),
                        new Space("app-large-objects", 2, 12 * 1024 + 13_000));
        assertThat(analysis.spaces().stream().mapToLong(Space::bytes).sum()).isEqualTo(analysis.heapBytes());
        assertThat(analysis.classes().stream().mapToInt(ClassTotal::count).sum())
                .isEqualTo(analysis.objects());
        assertThat(analysis.classes()).element(1).isEqualTo(new ClassTotal("java.lang.Object[]", 1, 20_000));
    }

    @Test
    void findsDuplicateBitmapsOnTheJavaHeap() throws IOException {
        assertThat(analyze(imageCache(23)).bitmaps())
                .isEqualTo(new Bitmaps(
                        4,
                        4 << 20,
                        0,
                        1,
                        1L << 20,
                        List.of(new BitmapSize(512, 512, 3, 3 << 20), new BitmapSize(256, 1024, 1, 1 << 20))));
    }

    @Test
    void pixelsOnTheJavaHeapCountTowardsTheLimit() throws IOException {
        assertThat(analyze(imageCache(23)).lruCaches().get(0).shareOfGrowthLimit())
                .isCloseTo(0.25, within(0.001));
    }

    @Test
    void nativePixelsCountTowardsACachesSizeButNotTheLimit() throws IOException {
        DumpAnalysis analysis = analyze(imageCache(26));

        assertThat(analysis.bitmaps())
                .extracting(Bitmaps::count, Bitmaps::bytes, Bitmaps::nativeBytes, Bitmaps::duplicates)
                .containsExactly(4, 4L << 20, 4L << 20, null);
        assertThat(analysis.lruCaches()).singleElement().satisfies(cache -> {
            assertThat(cache.heldBy()).isEqualTo("com.example.App.images");
            assertThat(cache.shareOfGrowthLimit()).isCloseTo(0, within(0.001));
            assertThat(cache.nativeBytes()).isEqualTo(4 << 20);
            assertThat(cache.maxSize()).isEqualTo(10);
        });
        assertThat(analysis.retainers().get(0).className()).isEqualTo("com.example.ImageCache");
        assertThat(TextReport.of(analysis))
                .contains("com.example.App.images, 0.0% of the growth limit (4.0 MiB native)", "in 4 bitmaps");
    }

    private Path imageCache(int apiLevel) {
        return TestAnalyses.write(folder, apiLevel, dump -> {
            dump.type("com.example.ImageCache", "android.util.LruCache");
            long map = dump.map(
                    0,
                    dump.bitmap(512, 512, 1),
                    0,
                    dump.bitmap(512, 512, 1),
                    0,
                    dump.bitmap(512, 512, 2),
                    0,
                    dump.bitmap(256, 1024, 1));
            dump.statics(
                    "com.example.App",
                    Map.of("images", dump.object("com.example.ImageCache", "map", map, "maxSize", 10)));
        });
    }

    private String signature(String owner, String field, int detour) throws IOException {
        return analyze(TestAnalyses.write(folder, 34, dump -> {
                    dump.type(owner, OBJECT, field);
                    dump.statics(
                            "com.example.App",
                            Map.of(
                                    "feed",
                                    dump.list(dump.chain(
                                            Math.min(detour, 1),
                                            dump.object(
                                                    owner, field, dump.list(dump.byteArrays(10 + detour, 10_000)))))));
                }))
                .retainers()
                .get(0)
                .signature();
    }
}
