package dev.headroom.art;

import static dev.headroom.text.Samples.ART;
import static dev.headroom.text.Samples.DALVIK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.telemetry.GcEvent;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GcLinesTest {
    private static final long K = 1024;
    private static final long M = K * K;

    @Test
    void readsArt() {
        assertThat(GcLines.parse("03-22 14:09:12.173  12  14 I m.example: " + ART, 7))
                .contains(new GcEvent(
                        7,
                        GcEvent.Source.LOG,
                        "Alloc",
                        1330,
                        17_953L,
                        270 * K + 5 * M,
                        14 * M,
                        20 * M,
                        5 * M,
                        null,
                        null));
    }

    @Test
    void readsDalvikWithExternalMemory() {
        assertThat(GcLines.parse(
                        "D/dalvikvm(9): gc_external_alloc freed <1k, 47% free 6214k/11719k, external 7142k/8400k, paused 30ms",
                        7))
                .contains(new GcEvent(
                        7,
                        GcEvent.Source.LOG,
                        "GC_EXTERNAL_ALLOC",
                        30_000,
                        null,
                        0L,
                        6214 * K,
                        11_719 * K,
                        null,
                        7142 * K,
                        8400 * K));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Alloc concurrent copying       | NATIVEALLOC Young Concurrent Mark Compact | NativeAlloc             | 1330    | 5519360
            Alloc concurrent copying       | HomogeneousSpaceCompact marksweep + semispace | HomogeneousSpaceCompact | 1330 | 5519360
            Alloc concurrent copying       | Explicit some new-style (sampled)         | Explicit                | 1330    | 5519360
            Alloc concurrent copying       | VendorTrim concurrent copying             | VendorTrim              | 1330    | 5519360
            3073(270KB) AllocSpace objects | 1GB AllocSpace bytes                      | Alloc                   | 1330    | 1078984704
            3073(270KB)                    | -5(-1MB)                                  | Alloc                   | 1330    | 4194304
            3073(270KB)                    | 5(-6MB)                                   | Alloc                   | 1330    |
            3073(270KB)                    | 18446744073709551615(17179869183GB)       | Alloc                   | 1330    |
            1.250ms,80us                   | 0                                         | Alloc                   | 0       | 5519360
            1.250ms,80us                   | 1.5s,0,2500ns                             | Alloc                   | 1500003 | 5519360
            """)
    void readsRareForms(String usual, String rare, String cause, long pause, Long freed) {
        GcEvent gc = GcLines.parse(ART.replace(usual, rare), 0).orElseThrow();
        assertThat(gc)
                .extracting(GcEvent::cause, GcEvent::pauseMicros, GcEvent::freedBytes)
                .containsExactly(cause, pause, freed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.250ms  | 1,250ms
            17.953ms | 17,953ms
            17.953ms | 17.953ms03-22 14:09
            1.250ms  | -1.250ms
            1.250ms  | 99999999999999999999s
            14MB/    | -14MB/
            14MB/    | 14,5MB/
            14MB/    | 14/
            14MB/    | 99999999999999999999MB/
            270KB    | 1,270KB
            'Alloc ' | 'loc '
            'Alloc ' | ''
            """)
    void refusesDamage(String usual, String damaged) {
        assertThat(GcLines.parse(ART.replace(usual, damaged), 0)).isEmpty();
    }

    @Test
    void refusesOtherLinesAndTwoAtOnce() {
        assertThat(List.of(
                        "",
                        "GC_FOR_MALLOC freed 665 objects / 239992 bytes in 71ms",
                        "WaitForGcToComplete blocked Alloc on HeapTrim for 1.195s",
                        ART + " " + ART,
                        DALVIK + ART,
                        ART.substring(0, 60) + DALVIK,
                        "GC freed ".repeat(100_000),
                        "freed" + " ".repeat(1_000_000) + "freed"))
                .allSatisfy(line -> assertThat(GcLines.parse(line, 0)).isEmpty());
    }

    @Test
    void aLineCutAnywhereIsRefusedOrRight() {
        for (String line : List.of(DALVIK, ART.replace("copying", "mark compact"))) {
            GcEvent whole = GcLines.parse(line, 0).orElseThrow();
            for (int end = 0; end < line.length(); end++) {
                Optional<GcEvent> cut = GcLines.parse(line.substring(0, end), 0);
                assertThat(cut.isPresent())
                        .as(line.substring(0, end))
                        .isEqualTo(end >= line.lastIndexOf('s', line.indexOf("total")) + 1);
                cut.ifPresent(gc -> {
                    assertThat(gc.totalMicros()).isNull();
                    assertThat(gc)
                            .usingRecursiveComparison()
                            .ignoringFields("totalMicros")
                            .isEqualTo(whole);
                });
            }
        }
    }

    @Property(tries = 300, seed = "1")
    void readsBackWhatWasPrinted(
            @ForAll String prefix,
            @ForAll @IntRange(max = 9_999_999) int usedKb,
            @ForAll @Size(min = 1, max = 5) List<@IntRange(max = 99_999_999) Integer> pauses) {
        String printed = pauses.stream()
                .map(us -> us == 0
                        ? "0"
                        : us < 1000 ? us + "us" : String.format(Locale.ROOT, "%d.%03dms", us / 1000, us % 1000))
                .collect(Collectors.joining(","));
        GcEvent gc = GcLines.parse(
                        prefix + ": " + ART.replace("14MB", usedKb + "KB").replace("1.250ms,80us", printed), 0)
                .orElseThrow();
        assertThat(gc.usedAfterBytes()).isEqualTo(usedKb * K);
        assertThat(gc.pauseMicros())
                .isEqualTo(pauses.stream().mapToLong(us -> us).sum());
    }
}
