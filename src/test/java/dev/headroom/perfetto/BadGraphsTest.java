package dev.headroom.perfetto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.cli.DumpFile;
import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.BadDumpException;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.perfetto.GraphWriter.Form;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.testing.Api;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class BadGraphsTest {
    @TempDir
    Path folder;

    private Path hprof;
    private List<byte[]> packets;
    private byte[] good;

    @BeforeEach
    void writeGoodTrace() throws IOException {
        hprof = LeakyApp.write(folder, app -> {
            long map = app.dump.map(app.dump.bitmap(2, 2, 0), app.listener(app.destroyedActivity()));
            long view = app.dump.object("android.view.View", "mContext", app.destroyedActivity());
            app.dump.statics("com.example.Holder", Map.of("all", app.dump.list(map, view, app.fragment(true, 0))));
        });
        packets = HprofAsGraph.packets(hprof, Form.LATEST, 300);
        good = Traces.of(packets);
    }

    @Test
    void noticesWhereItIsCutOff() throws IOException {
        for (int length = packets.get(0).length + 1; length < good.length; length += 7) {
            byte[] cut = Arrays.copyOf(good, length);
            assertThatThrownBy(() -> TestAnalyses.analyze(cut)).hasMessageContaining("cut off");
        }
        for (int count = 2; count < packets.size(); count++) {
            assertRefused(Traces.of(packets.subList(0, count)), "lacks the last packets");
        }
        for (byte[] packed : List.of(
                Api.gzip(good),
                Traces.compressed(good, true),
                Traces.zip(ZipEntry.STORED, good),
                Traces.zip(ZipEntry.DEFLATED, good))) {
            assertRefused(Arrays.copyOf(packed, packed.length / 2), "The dump is cut off");
        }
    }

    @Test
    void noticesALostPacket() throws IOException {
        for (int lost : new int[] {1, 5, packets.size() - 2}) {
            List<byte[]> rest = new ArrayList<>(packets);
            rest.remove(lost);
            assertRefused(Traces.of(rest), "packets of its heap graph are missing");
        }
    }

    @Test
    void namesOtherDamage() throws IOException {
        assertRefused(Traces.process(1, "init"), "holds no Java heap graph");
        assertRefused("\nNot found\n".getBytes(UTF_8), "nor a Perfetto trace");
        assertRefused(Traces.of(good, new byte[9]), "where a packet should start");
        assertRefused(Traces.of(good, new byte[] {10, -1, -1, -1, -1, 7}), "claims more than");
        assertRefused(Traces.of(good, new byte[] {10, 2, 10, 9}), "not valid protobuf");
        assertRefused(Traces.compressed(Traces.compressed(good, false), false), "more compressed packets");
        for (int field : new int[] {50, 133}) {
            assertRefused(Traces.framed(new Proto().bytes(field, good)), "do not inflate");
        }
        assertRefused(graph(new Proto()), "no objects");
        var object = new Proto().number(1, 1).number(2, 1);
        assertRefused(graph(new Proto().message(2, object)), "does not name");
        var ownParent = new Proto().number(1, 1).text(3, "A").number(5, 1);
        assertRefused(graph(new Proto().message(2, object).message(9, ownParent)), "extends itself");
        assertRefused(Traces.zip(ZipEntry.DEFLATED, "notes".getBytes(UTF_8)), "holds no hprof and no Perfetto trace");
        byte[] zip = Traces.zip(ZipEntry.STORED, good);
        zip[zip.length / 2] ^= 1;
        assertRefused(zip, "damaged: its zip archive");
    }

    @Test
    void whatInflatesPastTheLimitIsRefusedHoweverItIsPacked() throws IOException {
        byte[] padding = new byte[good.length];
        int limit = 2 * good.length;
        assertThat(DumpFile.open(write(Traces.zip(ZipEntry.DEFLATED, padding, good)), limit)
                        .bytes())
                .isEqualTo(ByteBuffer.wrap(good));

        for (byte[] packed : List.of(
                Traces.zip(ZipEntry.DEFLATED, padding, good, new byte[1]),
                Traces.zip(ZipEntry.STORED, Api.gzip(Traces.of(good, good, good))))) {
            assertThatThrownBy(() -> DumpFile.open(write(packed), limit)).hasMessageContaining("too large");
        }
        byte[] emptyPackets = Traces.of(Collections.nCopies(limit, Traces.framed(new Proto())));
        assertThatThrownBy(() -> new PerfettoTrace(ByteBuffer.wrap(Traces.compressed(emptyPackets, true)), limit))
                .hasMessageContaining("too large");
        assertRefused(Traces.zip(ZipEntry.STORED, new byte[1001][0]), "1000 files");
        assertRefused(Traces.of(Collections.nCopies(10_001, graph(new Proto()))), "10000 heap graphs");
    }

    /** Whatever the damage, the end is an analysis or a one-line refusal. The timeout only catches endless loops. */
    @Test
    @Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void survivesFuzzing() throws IOException {
        var random = new SplittableRandom(15);
        byte[] old = HprofAsGraph.trace(hprof, Form.ANDROID_11);
        List<byte[]> packed = List.of(
                Traces.compressed(good, true), Traces.compressed(good, false), Traces.zip(ZipEntry.DEFLATED, good));
        int analysed = 0;
        int refused = 0;
        for (int round = 0; round < 80 * Integer.getInteger("headroom.test.fuzz-dumps", 15); round++) {
            try {
                var analysis = round % 5 == 0
                        ? TestAnalyses.analyze(write(mutated(packed.get(round % 3), random)))
                        : TestAnalyses.analyze(mutated(round % 2 == 0 ? good : old, random));
                analysis.leaks()
                        .forEach(leak -> assertThat(LeakCanaryText.parse(leak.trace()))
                                .extracting(LeakTrace::leakCanarySignature)
                                .containsExactly(leak.leakCanarySignature()));
                analysed++;
            } catch (BadDumpException e) {
                assertThat(e.getMessage()).hasLineCount(1);
                refused++;
            }
        }
        assertThat(Math.min(analysed, refused)).isGreaterThan(200);
    }

    private static byte[] mutated(byte[] original, SplittableRandom random) {
        byte[] bytes = original.clone();
        for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
            int at = random.nextInt(bytes.length);
            // A flip of a low bit leaves the framing whole, and turns an id into another.
            bytes[at] = (byte) (random.nextBoolean() ? random.nextInt(256) : bytes[at] ^ (1 << random.nextInt(6)));
        }
        return bytes;
    }

    private static byte[] graph(Proto part) {
        return Traces.framed(new Proto().message(56, part));
    }

    private Path write(byte[] content) throws IOException {
        return Files.write(Files.createTempFile(folder, "bad", ""), content);
    }

    private void assertRefused(byte[] content, String cause) {
        assertThatThrownBy(() -> TestAnalyses.analyze(write(content)))
                .isInstanceOf(BadDumpException.class)
                .hasMessageContaining(cause);
    }
}
