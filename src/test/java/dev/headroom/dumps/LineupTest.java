package dev.headroom.dumps;

import static dev.headroom.hprof.AndroidDump.NODE;
import static dev.headroom.hprof.AndroidDump.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.art.AppCode;
import dev.headroom.cli.TestAnalyses;
import dev.headroom.heap.RootPath;
import dev.headroom.hprof.AndroidDump;
import dev.headroom.hprof.TrimmedDumps;
import dev.headroom.perfetto.GraphWriter;
import dev.headroom.perfetto.HprofAsGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What signs a cause, on simulated dumps. */
class LineupTest {
    private static final int ITEM_BYTES = 10_000;

    /** The second field sorts first, so that a tie by name would show. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondFieldWithPartOfTheSetTakesNoBlame(boolean ofAppClass) {
        List<Suspect> blamed = List.of(0, 20, 45, 49, 50, 51, 55, 80).stream()
                .map(shared -> biggest(dump -> {
                    long[] items = items(100, () -> {
                        long bytes = dump.bytes(ITEM_BYTES);
                        return ofAppClass ? dump.object(NODE, "other", bytes) : bytes;
                    });
                    dump.statics("com.example.Ticker", Map.of("listeners", dump.list(items)));
                    dump.statics("com.example.Back", Map.of("stack", dump.list(Arrays.copyOf(items, shared))));
                }))
                .toList();

        assertThat(blamed).allSatisfy(suspect -> {
            assertThat(suspect.signature()).isEqualTo(blamed.get(0).signature());
            assertThat(suspect.heldBy()).isEqualTo("com.example.Ticker.listeners");
            assertThat(suspect.heapBytes()).isBetween(100L * ITEM_BYTES, 101L * ITEM_BYTES);
        });
    }

    @Test
    void theSignatureHoldsAcrossFormats(@TempDir Path folder) throws IOException {
        Path file = TestAnalyses.write(folder, 34, dump -> {
            dump.statics("com.example.Log", Map.of("events", filled(dump, 30)));
            dump.thread("worker", filled(dump, 20));
        });
        byte[] hprof = Files.readAllBytes(file);

        List<String> signatures = signatures(hprof);

        assertThat(signatures).hasSizeGreaterThanOrEqualTo(2);
        for (byte[] other : List.of(
                HprofAsGraph.trace(file, GraphWriter.Form.LATEST),
                HprofAsGraph.trace(file, GraphWriter.Form.ANDROID_11),
                TrimmedDumps.tailor(hprof))) {
            assertThat(signatures(other)).startsWith(signatures.get(0), signatures.get(1));
        }
    }

    @Test
    void theAppsFieldSignsAndIsCutWhateverLiesBeforeOrBehindIt() {
        Suspect plain = biggest(dump -> {
            dump.type("com.example.Feed", OBJECT, "pages");
            dump.statics("com.example.App", Map.of("feed", dump.object("com.example.Feed", "pages", filled(dump, 30))));
        });
        Suspect behindLibrary = biggest(dump -> {
            dump.type("com.example.Feed", OBJECT, "pages");
            dump.type("androidx.paging.Storage", OBJECT, "loaded");
            long storage = dump.object("androidx.paging.Storage", "loaded", filled(dump, 30));
            dump.thread("worker", dump.object("com.example.Feed", "pages", storage));
        });

        assertThat(behindLibrary.signature()).isEqualTo(plain.signature());
        assertThat(behindLibrary.heldBy()).isEqualTo("androidx.paging.Storage.loaded");
        assertThat(behindLibrary.keptBy().appsField(AppCode.UNKNOWN).map(RootPath.Step::label))
                .hasValue("com.example.Feed.pages");
    }

    @Test
    void aSuspectIsALeakOnlyIfTheLeakIsMuchOfIt() {
        assertThat(biggest(dump -> dump.statics(
                                "com.example.Tracker", Map.of("last", dump.destroyedActivity(filled(dump, 30)))))
                        .leakSignature())
                .isNotNull();
        assertThat(biggest(dump -> {
                            long[] items = items(100, () -> dump.bytes(ITEM_BYTES));
                            items[0] = dump.destroyedActivity(0);
                            dump.statics("com.example.Log", Map.of("events", dump.list(items)));
                        })
                        .leakSignature())
                .isNull();
    }

    @Test
    void whatLeaksAScreenIsBlamedForItsContentsHoweverManyThereAre() {
        List<Suspect> blamed = Stream.of(1, 20)
                .map(screens -> biggest(dump -> dump.statics(
                        "com.example.Tracker",
                        Map.of("screens", dump.list(items(screens, () -> dump.destroyedActivity(filled(dump, 30))))))))
                .toList();

        assertThat(blamed).allSatisfy(suspect -> {
            assertThat(suspect.signature()).isEqualTo(blamed.get(0).signature());
            assertThat(suspect.keptBy().appsField(AppCode.UNKNOWN).map(RootPath.Step::label))
                    .hasValue("com.example.Tracker.screens");
        });
    }

    @Test
    void pendingMessagesAreToldApartByWhatTheAppPosted() {
        Suspect one = biggest(TestDumps.posting("com.example.Poller$1", 1));
        Suspect many = biggest(TestDumps.posting("com.example.Poller$2", 30));

        assertThat(many.signature())
                .isEqualTo(one.signature())
                .isNotEqualTo(
                        biggest(TestDumps.posting("com.example.Banner$1", 30)).signature());
        assertThat(many.leakSignature()).isNotNull().isEqualTo(one.leakSignature());
    }

    private static long filled(AndroidDump dump, int count) {
        return dump.list(items(count, () -> dump.bytes(ITEM_BYTES)));
    }

    private static long[] items(int count, LongSupplier item) {
        return LongStream.generate(item).limit(count).toArray();
    }

    private static Suspect biggest(Consumer<AndroidDump> content) {
        return suspects(TestDumps.of(34, content)).get(0);
    }

    private static List<String> signatures(byte[] dump) {
        return suspects(dump).stream().map(Suspect::signature).toList();
    }

    private static List<Suspect> suspects(byte[] dump) {
        return Lineup.of(TestAnalyses.analyze(dump)).suspects().stream()
                .sorted(Comparator.comparingLong(Suspect::heapBytes).reversed())
                .toList();
    }
}
