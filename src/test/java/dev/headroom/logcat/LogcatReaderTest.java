package dev.headroom.logcat;

import static dev.headroom.logcat.LogLines.at;
import static dev.headroom.text.Samples.ART;
import static dev.headroom.text.Samples.DALVIK;
import static dev.headroom.text.Samples.FULL_HEAP;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.art.GcLines;
import dev.headroom.art.OomStacks;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import dev.headroom.text.Samples;
import dev.headroom.text.UnreadableTextException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class LogcatReaderTest {
    private static final Instant NOW = Instant.parse("2025-06-01T12:00:00Z");
    private static final String THROWING = "Throwing OutOfMemoryError \"" + FULL_HEAP + "\" (VmSize 5 kB)";
    private static final String ERROR =
            "java.lang.OutOfMemoryError: " + FULL_HEAP + "\n\tat com.example.Shop.open(Shop.java:1)";
    private static final String CRASH = "FATAL EXCEPTION: main\nProcess: com.example, PID: 12\n" + ERROR;

    private final Heard heard = new Heard();
    private final List<GcEvent> gcs = heard.gcs;
    private final List<Oom> ooms = heard.ooms;
    private final List<LeakAnalysis> analyses = heard.analyses;
    private final List<LogProcess> processes = heard.processes;

    @ParameterizedTest
    @CsvSource(delimiter = '|', ignoreLeadingAndTrailingWhitespace = false, textBlock = """
            I/TAG(   12): MSG|12|
            I/TAG( 10123:   12): MSG|12|
            I/TAG: MSG||
            I TAG: MSG||
            I(   12) MSG  (TAG)|12|
            I(   12:   14) MSG|12|
            MSG||
            [TAG] MSG||
            [ +830 ms] I/TAG(   12): MSG|12|
            > Debug (12) / TAG: MSG|12|
            03-22 14:09:12.173 I/TAG(   12): MSG|12|2025-03-22T14:09:12.173Z
            03-22 14:09:12.173: DEBUG/TAG(12): MSG|12|2025-03-22T14:09:12.173Z
            03-22 14:09:12.173    12    14 I TAG  : MSG|12|2025-03-22T14:09:12.173Z
            03-22 14:09:12.173 10123    12    14 I TAG  : MSG|12|2025-03-22T14:09:12.173Z
            03-22 14:09:12.173 u0_a12    12    14 I TAG  : MSG|12|2025-03-22T14:09:12.173Z
            \033[38;5;40m03-22 14:09:12.173    12    14 I TAG  : MSG\033[0m|12|2025-03-22T14:09:12.173Z
            2021-03-22 14:09:12.173456789 +0100    12    14 I TAG: MSG|12|2021-03-22T13:09:12.173Z
            '  1600000000.173    12    14 I TAG: MSG'|12|2020-09-13T12:26:40.173Z
            '      37209.173    12    14 I TAG: MSG'|12|
            [ 03-22 14:09:12.173    12:   14 I/TAG ]~MSG~|12|2025-03-22T14:09:12.173Z
            [ 03-22 14:09:12.173 10123:   12:   14 I/TAG ]~MSG~|12|2025-03-22T14:09:12.173Z
            10-04 18:39:06.672 12-14/com.example I/TAG: MSG|12|2024-10-04T18:39:06.672Z
            10-04 18:39:06.672    12-14/? I/TAG﹕ MSG|12|2024-10-04T18:39:06.672Z
            2021-10-04 18:39:06.672 12-14/ I/TAG: MSG|12|2021-10-04T18:39:06.672Z
            2025-03-04 18:55:16.743 12-14 TAG     com.example      I  MSG|12|2025-03-04T18:55:16.743Z
            2025-03-04 18:55:16.743 12-14 TAG     I  MSG|12|2025-03-04T18:55:16.743Z
            17:46:58.826 com.example         I  MSG||
            """)
    void readsEveryFormat(String format, Integer pid, Instant time) throws IOException {
        String log = formatted(format, "m.example", ART + "\nsomething else")
                + formatted(format, "LeakCanary", Samples.analysis())
                + formatted(format, "m.example", THROWING)
                + formatted(format, "AndroidRuntime", CRASH);
        read(log);

        assertThat(gcs)
                .containsExactly(GcLines.parse(ART, time == null ? gcs.get(0).at() : time.toEpochMilli())
                        .orElseThrow());
        assertThat(analyses).extracting(LeakAnalysis::traces).containsExactly(LeakCanaryText.parse(Samples.analysis()));
        assertThat(ooms).extracting(Oom::fatal, Oom::stackTrace).containsExactly(tuple(true, ERROR));
        assertThat(processes)
                .extracting(LogProcess::pid, LogProcess::name, LogProcess::dated, LogProcess::growthLimitBytes)
                .containsExactly(tuple(12, "com.example", time != null, 256L << 20));

        processes.clear();
        read(formatted(format, "art", ART));
        assertThat(processes.get(0).pid()).isEqualTo(pid);
    }

    @Test
    void followsMessagesWhoseFirstLineAloneHasAPrefix() throws IOException {
        read("2025-03-04 18:55:16.743 12-14 AndroidRuntime   com.example   E  " + CRASH.replace("\n", "\n        ")
                + "\n" + "2025-03-04 18:55:17.000 20-21 LeakCanary   com.other   D  "
                + Samples.analysis().replace("\n", "\n        "));
        assertThat(ooms).extracting(Oom::stackTrace).containsExactly(ERROR);
        assertThat(analyses.get(0).traces()).isEqualTo(LeakCanaryText.parse(Samples.analysis()));
        assertThat(processes).extracting(LogProcess::name).containsExactly("com.example", "com.other");
    }

    @Test
    void theLongFormatEndsWhereAnotherBegins() {
        String log = "[ 03-22 14:00:00.000    12:   14 I/art ]\nnoise\n\n" + ART + "\n\n--------- beginning of main\n"
                + at(30, 99, "art", ART);

        Heard heard = Heard.from(log, NOW.toString());

        assertThat(heard.processes).map(LogProcess::pid).containsExactlyInAnyOrder(12, 99);
        assertThat(heard.gcs.get(1).at() - heard.gcs.get(0).at()).isEqualTo(30_000);
    }

    @Test
    void readsGzipUtf16AndAnyLineEnding() throws IOException {
        String log = at(0, 12, "art", ART + "\nnoise\n" + DALVIK);
        var gzip = new ByteArrayOutputStream();
        for (String member : List.of(log.substring(0, 50), log.substring(50))) {
            try (var out = new GZIPOutputStream(gzip)) {
                out.write(member.getBytes(UTF_8));
            }
        }
        for (byte[] file : List.of(
                gzip.toByteArray(),
                ("\ufeff" + log.replace("\n", "\r\n")).getBytes(UTF_16LE),
                ("\ufeff" + log.replace("\n", "\r\r\n")).getBytes(UTF_8),
                log.replace('\n', '\r').strip().getBytes(UTF_8))) {
            assertThat(read(file, new LogTimes(null, ZoneOffset.UTC, NOW)))
                    .isEqualTo(new LogcatSummary(2, 1, 1, 0, List.of()));
        }
        assertThatThrownBy(() -> read(Arrays.copyOf(gzip.toByteArray(), 40), new LogTimes(null, ZoneOffset.UTC, NOW)))
                .hasMessageContaining("cut off");
    }

    @Test
    void readsAndroidStudiosExport() throws IOException {
        var header = Map.of(
                "pid",
                12,
                "tid",
                14,
                "processName",
                "com.example",
                "tag",
                "x",
                "timestamp",
                Map.of("seconds", 1_700_000_000, "nanos", 5_000_000));
        String export = JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "metadata", Map.of("filter", ART),
                        "logcatMessages",
                                List.of(
                                        Map.of("header", header, "message", ART),
                                        Map.of("header", header, "message", CRASH))));

        assertThat(read(export)).isEqualTo(new LogcatSummary(5, 0, 1, 0, List.of()));
        assertThat(gcs).extracting(GcEvent::at).containsExactly(1_700_000_000_005L);
        assertThat(ooms).extracting(Oom::fatal).containsExactly(true);
        assertThatThrownBy(() -> read(export.substring(0, export.length() - 9))).hasMessageContaining("cut off");
    }

    @Test
    void oneCrashIsOneOomAndACaughtErrorIsNotFatal() throws IOException {
        String caught = FULL_HEAP.replace("4096", "99000000");
        read(at(0, 12, "art", THROWING.replace(FULL_HEAP, caught))
                + at(0, 12, "System.err", ERROR.replace(FULL_HEAP, caught))
                + at(3, 12, "art", THROWING + "\n" + THROWING + "\n" + THROWING.replace("4096", "24"))
                + at(3, 12, "Reporter", ERROR)
                + at(3, 12, "AndroidRuntime", CRASH)
                + at(4, 12, "art", THROWING)
                + at(4, 12, "AndroidRuntime", CRASH)
                + at(4, 1, "ActivityManager", "Crash of com.example: java.lang.OutOfMemoryError: " + FULL_HEAP));

        assertThat(ooms)
                .extracting(Oom::fatal, Oom::requestedBytes)
                .containsExactly(tuple(false, 99_000_000L), tuple(true, 4096L));
        assertThat(ooms).extracting(Oom::stackTrace).doesNotContainNull();
    }

    @Test
    void aCrashThatADumpRepeatsAfterTheDeathIsStillOne() throws IOException {
        String crash = at(3, 12, "AndroidRuntime", CRASH);
        read(crash + at(3, 12, "Process", "Sending signal. PID: 12 SIG: 9") + at(3, 12, "art", THROWING)
                + at(4, 1, "ActivityManager", "Process com.example (pid 12) has died")
                + "--------- beginning of crash\n" + crash);
        assertThat(ooms).extracting(Oom::fatal).containsExactly(true);
        assertThat(processes).hasSize(1);
    }

    @Test
    void aCrashOfAnotherKindLeavesAnErrorCaught() throws IOException {
        read(at(0, 12, "art", THROWING)
                + at(0, 12, "AndroidRuntime", "FATAL EXCEPTION: main\njava.lang.NullPointerException\n\tat a.b(c)"));
        assertThat(ooms).extracting(Oom::fatal).containsExactly(false);
    }

    @Test
    void takesDalviksSizeAndLimitFromTheirOwnLines() throws IOException {
        read(at(
                        0,
                        12,
                        "dalvikvm-heap",
                        "Clamp target GC heap from 103.985MB to 96.000MB\nOut of memory on a 20000016-byte allocation.")
                + at(
                        0,
                        12,
                        "AndroidRuntime",
                        "FATAL EXCEPTION: main\njava.lang.RuntimeException: Unable to start\nactivity\n"
                                + "\tat a.b(c)\n".repeat(5_000)
                                + "Caused by: java.lang.OutOfMemoryError\n\tat com.example.Shop.open(Shop.java:1)"));

        assertThat(ooms)
                .extracting(Oom::fatal, Oom::kind, Oom::requestedBytes)
                .containsExactly(tuple(true, OomKind.LARGE_ALLOCATION, 20_000_016L));
        assertThat(OomStacks.blamedFrames(ooms.get(0).stackTrace())).containsExactly("com.example.Shop.open");
        assertThat(processes.get(0).growthLimitBytes()).isEqualTo(96L << 20);
    }

    @Test
    void aPidUsedAgainIsAnotherProcess() throws IOException {
        read(at(0, 1, "ActivityManager", "Start proc 12:com.one/u0a1 for activity")
                + at(1, 12, "art", ART)
                + at(2, 13, "art", ART)
                + at(10, 1, "ActivityManager", "Start proc com.two for service com.two/.Sync: pid=12 uid=10002")
                + at(11, 12, "art", ART)
                + at(12, 1, "ActivityManager", "Process com.two (pid 12) has died")
                + at(13, 12, "AndroidRuntime", CRASH)
                + at(100, 12, "art", THROWING)
                + at(100, 12, "AndroidRuntime", CRASH));

        processes.sort(Comparator.comparing(LogProcess::number));
        assertThat(heard.owners).containsExactly(0, 1, 2, 3, 4);
        assertThat(processes)
                .extracting(LogProcess::name)
                .containsExactly("com.one", null, "com.two", "com.example", "com.example");
        assertThat(processes.get(0).firstAt()).isEqualTo(gcs.get(0).at() - 1000);
    }

    @Test
    void crashesWithoutPidsInTheirPrefixAreToldApart() throws IOException {
        read(formatted("E/TAG: MSG", "AndroidRuntime", CRASH + "\n" + CRASH.replace("PID: 12", "PID: 40")));
        assertThat(ooms).extracting(Oom::fatal).containsExactly(true, true);
        assertThat(processes).extracting(LogProcess::pid).containsExactly(12, 40);
    }

    @Test
    void untanglesProcessesThatWriteAtOnce() throws IOException {
        List<String> report =
                at(0, 20, "LeakCanary", Samples.analysis()).lines().toList();
        List<String> crash = at(0, 12, "AndroidRuntime", CRASH).lines().toList();
        var log = new StringBuilder();
        for (int i = 0; i < report.size(); i++) {
            log.append(report.get(i))
                    .append('\n')
                    .append(at(0, 20, "Logger", "│ boxed"))
                    .append(i < crash.size() ? crash.get(i) + "\n" : "");
        }
        read(log.toString());
        assertThat(analyses.get(0).traces()).isEqualTo(LeakCanaryText.parse(Samples.analysis()));
        assertThat(ooms).extracting(Oom::stackTrace).containsExactly(ERROR);
    }

    @Test
    void rollsOverNewYearInTheGivenZone() throws IOException {
        byte[] log = ("12-31 23:59:59.000 I/x(1): noise\n01-01 00:00:01.000 I/art(1): " + ART
                        + "\n12-31 23:00:00.000 I/art(2): " + ART)
                .getBytes(UTF_8);
        read(log, new LogTimes(2019, ZoneId.of("Europe/Berlin"), NOW));
        read(log, new LogTimes(null, ZoneOffset.UTC, NOW));
        assertThat(gcs)
                .extracting(gc -> Instant.ofEpochMilli(gc.at()).toString())
                .containsExactly(
                        "2019-12-31T23:00:01Z", "2019-12-31T22:00:00Z", "2025-01-01T00:00:01Z", "2024-12-31T23:00:00Z");
    }

    @Test
    void keepsDistancesWhereTheLogHasNoDate() throws IOException {
        read("23:59:59.000 I/art(1): " + ART + "\n00:00:01.500 I/art(1): " + ART);
        assertThat(gcs.get(1).at() - gcs.get(0).at()).isEqualTo(2_500);
    }

    @Test
    void readsOnlyTheLogsOfABugReport() throws IOException {
        read("== dumpstate: 2025-03-22\n99-99 99:99:99 odd\n------ SYSTEM LOG (logcat) ------\n" + at(0, 12, "art", ART)
                + "------ DROPBOX ------\n" + ERROR);
        assertThat(gcs).hasSize(1);
        assertThat(ooms).isEmpty();
    }

    @Test
    void passesOverHugeLinesAndEndsEveryProcessOnce() throws IOException {
        var log = new StringBuilder("x".repeat(300_000)).append('\n');
        IntStream.range(0, 10_100)
                .forEach(pid -> log.append("W/art(").append(pid).append("): Out of memory on a 8-byte allocation.\n"));
        assertThat(read(log.toString())).isEqualTo(new LogcatSummary(10_100, 1, 10_100, 0, List.of()));
        assertThat(ooms).hasSize(10_100);
        assertThat(processes).hasSize(10_100).map(LogProcess::number).doesNotHaveDuplicates();
    }

    @Test
    void saysWhatItLookedFor() {
        assertThatThrownBy(() -> read(at(0, 12, "LeakCanary", "* com.example.Main has leaked:\n* GC ROOT static a.b")))
                .isInstanceOf(UnreadableTextException.class)
                .hasMessageContainingAll("2 lines", "GC freed", "OutOfMemoryError", "LeakCanary 1.x");
    }

    private static String formatted(String format, String tag, String message) {
        return message.lines()
                .map(line -> format.replace('~', '\n').replace("TAG", tag).replace("MSG", line) + "\n")
                .collect(Collectors.joining());
    }

    private LogcatSummary read(String log) throws IOException {
        return read(log.getBytes(UTF_8), new LogTimes(null, ZoneOffset.UTC, NOW));
    }

    private LogcatSummary read(byte[] file, LogTimes times) throws IOException {
        return LogcatReader.read(new ByteArrayInputStream(file), "com.example", times, heard);
    }
}
