package dev.headroom.perfetto;

import static dev.headroom.perfetto.Traces.strings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapRoot;
import dev.headroom.mapping.Mapping;
import dev.headroom.perfetto.GraphWriter.Form;
import dev.headroom.testing.Api;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every form that a graph comes in. */
class GraphFormsTest {
    @TempDir
    Path folder;

    @Test
    void eachAndroidsFormGivesTheHprofsFiguresAsFarAsItHasThem() throws IOException {
        Path hprof = gallery();
        DumpAnalysis expected = TestAnalyses.analyze(hprof);

        for (Form form : Form.values()) {
            DumpAnalysis analysis = TestAnalyses.analyze(Traces.of(HprofAsGraph.packets(hprof, form, 100)));

            assertThat(analysis.apiLevel()).isEqualTo(34);
            assertThat(analysis.classes()).isEqualTo(expected.classes());
            assertThat(analysis.leaks()).hasSize(1);
            assertThat(analysis.bitmaps().nativeBytes()).isEqualTo(form.since(Form.ANDROID_13) ? 400_000 : 0);
            assertThat(String.join("", analysis.notes()).contains("no native sizes"))
                    .isEqualTo(!form.since(Form.ANDROID_13));
            if (form == Form.LATEST) {
                assertThat(analysis.spaces()).isEqualTo(expected.spaces());
                assertThat(analysis.bitmaps().sizes())
                        .isEqualTo(expected.bitmaps().sizes());
                assertThat(analysis.retainers().get(0).signature())
                        .isEqualTo(expected.retainers().get(0).signature());
            }
        }
    }

    @Test
    void itsPackingChangesNothing() throws IOException {
        List<byte[]> packets = HprofAsGraph.packets(gallery(), Form.LATEST, 500);
        byte[] plain = Traces.of(packets);
        byte[] start = Traces.of(packets.subList(0, 3));
        byte[] rest = Traces.of(packets.subList(3, packets.size()));
        byte[] metadata = "\n{\"reason\": \"limit\"}".repeat(2_000).getBytes(UTF_8);
        DumpAnalysis expected = analyze(plain);

        for (byte[] packed : List.of(
                Api.gzip(plain),
                Traces.of(Traces.compressed(start, false), Traces.compressed(rest, false)),
                Traces.of(start, Traces.compressed(rest, true)),
                Traces.zip(ZipEntry.DEFLATED, metadata, plain, new byte[0]),
                Traces.zip(ZipEntry.STORED, Api.gzip(plain)),
                Api.gzip(Traces.zip(ZipEntry.STORED, Traces.compressed(plain, true))))) {
            assertThat(analyze(packed)).isEqualTo(expected);
        }
    }

    @Test
    void aZipsLargestDumpIsReadWhateverItsFormat() throws IOException {
        Path hprof = gallery();

        DumpAnalysis analysis =
                analyze(Traces.zip(ZipEntry.DEFLATED, Traces.of(strings(1, 1, 3)), Files.readAllBytes(hprof)));

        assertThat(analysis.objects()).isEqualTo(TestAnalyses.analyze(hprof).objects());
        assertThat(analysis.notes()).singleElement().asString().contains("holds 2 dumps");
    }

    @Test
    void ofSeveralGraphsTheLargestProcesssLastWholeOneIsReadUnlessAnotherIsChosen() {
        List<byte[]> small = strings(20, 1, 5);
        List<byte[]> large = strings(10, 1, 50);
        List<byte[]> interleaved = new ArrayList<>(List.of(Traces.process(20, "com.example:push")));
        for (int i = 0; i < large.size(); i++) {
            interleaved.add(large.get(i));
            interleaved.addAll(small.subList(Math.min(i, small.size()), Math.min(i + 1, small.size())));
        }
        interleaved.addAll(strings(10, 2, 40));
        interleaved.addAll(strings(10, 3, 90).subList(0, 20));
        byte[] trace = Traces.of(interleaved);

        DumpAnalysis analysis = TestAnalyses.analyze(trace);

        assertThat(analysis.objects()).isEqualTo(40);
        assertThat(analysis.notes().get(1))
                .startsWith("This is graph 3 (pid 10, 2.0 s after boot, 40 objects).")
                .contains("2 (com.example:push, pid 20, 1.0 s after boot, 5 objects)", "incomplete", "--graph");
        assertThat(read(trace, 1).count()).isEqualTo(50);
        assertThat(read(trace, 2).count()).isEqualTo(5);
        assertThatThrownBy(() -> read(trace, 4)).hasMessageContaining("cut off");
        assertThatThrownBy(() -> read(trace, 5)).hasMessageContaining("no graph 5");
    }

    @Test
    void aLoaderHoldsItsClassesTheRuntimeHoldsWhatItSaysAndTheZygotesObjectsStay() {
        var graph = new GraphWriter(Form.LATEST, 1, 1, 1000);
        graph.type("dalvik.system.PathClassLoader", null, 1);
        graph.type("byte[]", null, 0);
        graph.root(HeapRoot.Kind.JNI_GLOBAL, graph.object(1, "dalvik.system.PathClassLoader", 1));
        long pixels = graph.object(2, "byte[]", 10_000);
        long constant = graph.object(3, "byte[]", 200);
        graph.classObject(
                4, "com.example.Cache", 30, Map.of("pixels", pixels, "java.lang.Class.classLoader", 1L), constant);
        graph.object(5, "byte[]", 5_000_000);
        graph.area(Heap.Area.ZYGOTE);
        graph.object(6, "byte[]", 2);
        graph.object(7, "byte[]", 2);

        DumpAnalysis analysis = TestAnalyses.analyze(Traces.of(graph.packets()));

        assertThat(analysis.reachableBytes()).isEqualTo(10_235);
        assertThat(analysis.retainers().get(0).heldBy()).isEqualTo("com.example.Cache.pixels");
    }

    @Test
    void namesAreRestoredFromTheGivenMappingOrElseFromTheTraces() throws IOException {
        var graph = new GraphWriter(Form.LATEST, 1, 1, 1000);
        graph.type("a", null, 8, "b");
        graph.type("a[]", null, 0);
        graph.object(1, "a", 8, graph.object(2, "a[]", 16));
        var member = new Proto().text(1, "b").text(2, "pages");
        var renaming = new Proto().text(1, "a").text(2, "com.example.Feed").message(3, member);
        byte[] trace = Traces.of(
                Traces.of(graph.packets()), Traces.framed(new Proto().message(64, new Proto().message(3, renaming))));
        Path mapping = Files.writeString(folder.resolve("mapping.txt"), "com.example.Cart -> a:\n    int items -> b\n");

        Heap own = read(trace, 1);
        Heap given = new PerfettoTrace(ByteBuffer.wrap(trace), trace.length).heap(null, Mapping.of(mapping));

        assertThat(own.type(1).name).isEqualTo("com.example.Feed[]");
        assertThat(own.fieldHolding(0, 1)).isEqualTo(new GraphField("com.example.Feed", "pages"));
        assertThat(given.fieldHolding(0, 1)).isEqualTo(new GraphField("com.example.Cart", "items"));
    }

    private Path gallery() {
        return LeakyApp.write(folder, app -> {
            app.dump.space("zygote");
            app.dump.statics("android.Preloaded", Map.of("NAME", app.dump.string("shared")));
            app.dump.space("app");
            long images = app.dump.list(app.dump.bitmap(250, 200, 0), app.dump.bitmap(100, 500, 0));
            app.dump.statics("com.example.Gallery", Map.of("images", images, "last", app.destroyedActivity()));
        });
    }

    private static Heap read(byte[] trace, int number) {
        return new PerfettoTrace(ByteBuffer.wrap(trace), trace.length).heap(number, null);
    }

    private DumpAnalysis analyze(byte[] file) throws IOException {
        return TestAnalyses.analyze(Files.write(Files.createTempFile(folder, "any", ".name"), file));
    }
}
