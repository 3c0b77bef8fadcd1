package dev.headroom.hprof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.cli.DumpFile;
import dev.headroom.cli.TestAnalyses;
import dev.headroom.cli.TextReport;
import dev.headroom.dumps.TestDumps;
import dev.headroom.heap.BadDumpException;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.testing.Api;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class BadDumpsTest {
    private static final byte[] MARK = "pixels and more pixels".getBytes(UTF_8);

    @TempDir
    Path folder;

    private final byte[] good = TestDumps.of(28, dump -> dump.list(dump.bytes(MARK), dump.string("after")));

    @Test
    void namesFilesThatAreNoHprof() throws IOException {

        assertRefused(new byte[0], "empty");
        assertRefused("<html>Not found</html>".getBytes(UTF_8), "not an hprof");
        assertRefused(Api.gzip(new byte[1 << 20]), "not an hprof");
        assertRefused("PK\3\4".getBytes(UTF_8), "zip archive");
    }

    @Test
    void noticesWhereItIsCutOff() throws IOException {
        for (int length : new int[] {5, 25, HprofPreamble.BYTES, good.length - 30, good.length - 1}) {
            assertRefused(Arrays.copyOf(good, length), "cut off");
        }
        byte[] zipped = Api.gzip(good);
        assertRefused(Arrays.copyOf(zipped, zipped.length / 2), "cut off");
        // Whole segments, but no record that ends them.
        ByteBuffer segment = ByteBuffer.allocate(good.length + 9).put(good).put((byte) 0x1c);
        assertRefused(segment.array(), "cut off");
    }

    @Test
    void refusesCountsThatTheFileCannotHold() throws IOException {
        for (int count : new int[] {Integer.MAX_VALUE, -1, 100_000}) {
            assertRefused(
                    ByteBuffer.wrap(good.clone())
                            .putInt(indexOfMark() - 5, count)
                            .array(),
                    "count or length");
        }
        assertRefused(ByteBuffer.wrap(good.clone()).putInt(19, 3).array(), "ids 3 bytes");
    }

    @Test
    void refusesMoreThanTheLimitPlainOrInflated() throws IOException {
        for (byte[] content : List.of(good, Api.gzip(good))) {
            Path file = Files.write(folder.resolve("big"), content);
            assertThat(DumpFile.open(file, good.length).bytes().limit()).isEqualTo(good.length);
            assertThatThrownBy(() -> DumpFile.open(file, good.length - 1)).hasMessageContaining("too large");
        }
    }

    /** Whatever the damage, the end is an analysis or a one-line refusal. The timeout only catches endless loops. */
    @Test
    @Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void survivesFuzzing() throws IOException {
        List<byte[]> originals = new ArrayList<>();
        Path file = folder.resolve("fuzz.hprof");
        for (int seed = 0; seed < Integer.getInteger("headroom.test.fuzz-dumps", 5); seed++) {
            RandomDump.write(file, seed);
            originals.add(Files.readAllBytes(file));
            RandomDump.writeNarrow(file, seed);
            originals.add(TrimmedDumps.koom(Files.readAllBytes(file)));
            originals.add(TrimmedDumps.tailor(Files.readAllBytes(file)));
        }
        var random = new SplittableRandom(4);
        for (byte[] original : originals) {
            int analysed = 0;
            for (int round = 0; round < 150; round++) {
                analysed += isAnalysed(mutated(original, random)) ? 1 : 0;
            }
            assertThat(analysed).isBetween(10, 140);
        }
    }

    private static boolean isAnalysed(byte[] file) {
        try {
            DumpAnalysis analysis = TestAnalyses.analyze(file);
            assertThat(TextReport.of(analysis)).doesNotContain("\0");
            analysis.leaks()
                    .forEach(leak -> assertThat(LeakCanaryText.parse(leak.trace()))
                            .extracting(LeakTrace::leakCanarySignature)
                            .containsExactly(leak.leakCanarySignature()));
            return true;
        } catch (BadDumpException e) {
            assertThat(e.getMessage()).hasLineCount(1);
            return false;
        }
    }

    private static byte[] mutated(byte[] original, SplittableRandom random) {
        ByteBuffer bytes = ByteBuffer.wrap(original.clone());
        for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
            int at = random.nextInt(original.length - 8);
            switch (random.nextInt(4)) {
                case 0 -> bytes.put(at, (byte) random.nextInt(256));
                case 1 ->
                    bytes.putInt(
                            at,
                            List.of(0, -1, Integer.MAX_VALUE, Integer.MIN_VALUE).get(random.nextInt(4)));
                case 2 -> bytes.putInt(at, bytes.getInt(random.nextInt(original.length - 4)));
                // Often turns an id into a neighbour's.
                default -> bytes.put(at, (byte) (bytes.get(at) ^ (8 << random.nextInt(4))));
            }
        }
        return bytes.array();
    }

    private int indexOfMark() {
        return new String(good, ISO_8859_1).indexOf(new String(MARK, ISO_8859_1));
    }

    private void assertRefused(byte[] content, String cause) throws IOException {
        Path file = Files.write(folder.resolve(UUID.randomUUID().toString()), content);
        assertThatThrownBy(() -> TestAnalyses.analyze(file))
                .isInstanceOf(BadDumpException.class)
                .hasMessageContaining(cause);
    }
}
