package dev.headroom.logcat;

import static dev.headroom.logcat.LogLines.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.art.OomStacks;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Ending;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How processes die, and when. The logs are written for this test, in the forms of Android's source. */
class LoggedDeathsTest {
    private static final String NOW = "2025-06-01T12:00:00Z";
    private static final String FULL = "Failed to allocate a 24 byte allocation with 8 free bytes and 8B until OOM";
    private static final String GC = "GC_FOR_ALLOC freed 1K, 9% free 9100K/9991K, paused 31ms";
    private static final String SIGNAL = "Fatal signal 6 (SIGABRT), code -6 in tid 12 (sample.notes)";

    @ParameterizedTest
    @ValueSource(strings = {"""
            java_vm_ext.cc:542] JNI DETECTED ERROR IN APPLICATION: JNI FindClass called with pending exception ERROR
            java_vm_ext.cc:542]   at byte[] a.Sync.read(int) (Sync.java:4)
            java_vm_ext.cc:542]
            java_vm_ext.cc:542]     in call to FindClass
            java_vm_ext.cc:542] "main" prio=5 tid=1 Runnable
            java_vm_ext.cc:542]   at a.Other.run(Native method)
            runtime.cc:677] Pending exception ERROR
            """, """
            THROWING
            art/runtime/check_jni.cc:65] JNI DETECTED ERROR IN APPLICATION: JNI FindClass called with pending exception 'java.lang.OutOfMemoryError' thrown in unknown throw location
            art/runtime/check_jni.cc:65]     from void a.Sync.read()
            art/runtime/check_jni.cc:65] "main" prio=5 tid=1 Runnable
            art/runtime/check_jni.cc:65]   | group="main" sCount=0
            art/runtime/check_jni.cc:65]   native: #00 pc 00004640  /system/lib/libart.so
            art/runtime/check_jni.cc:65]   at a.Sync.read(Native method)
            """, """
            THROWING
            ERROR
            \tat a.Sync.read(Sync.java:4)
            jni_internal.cc:811] JNI FatalError called: java.lang.Error thrown during binder transaction: ERROR
            """, """
            THROWING
            ERROR
            \tat a.Sync.read(Sync.java:4)
            [FATAL:flutter/fml/platform/android/jni_util.cc(92)] Check failed: CheckException(env).
            """, """
            THROWING
            Throwing OutOfMemoryError "Failed to allocate a 44 byte allocation" (recursive case)
            "main" prio=5 tid=1 Runnable
              | group="main" sCount=0
              at java.lang.Throwable.nativeFillInStackTrace!(Native method)
              at java.lang.OutOfMemoryError.<init>(OutOfMemoryError.java:44)
              at a.Sync.read(Sync.java:4)
            FATAL EXCEPTION: main
            java.lang.OutOfMemoryError: OutOfMemoryError thrown while trying to throw OutOfMemoryError; no stack trace available
            """})
    void allTheLinesOfADeathAreOneFatalOomWithItsStack(String lines) {
        String log = lines.replace("THROWING", throwing(FULL))
                .replace(" ERROR\n", " java.lang.OutOfMemoryError: " + FULL + "\n")
                .replace("\nERROR\n", "\njava.lang.OutOfMemoryError: " + FULL + "\n");

        List<Oom> ooms = read(at(0, 12, "art", log) + at(1, 12, "libc", SIGNAL)).ooms;

        assertThat(ooms).extracting(Oom::fatal, Oom::message).containsExactly(tuple(true, FULL));
        assertThat(OomStacks.blamedFrames(ooms.get(0).stackTrace())).containsExactly("a.Sync.read");
    }

    @Test
    void aTombstoneIsOfTheProcessThatItNames() {
        String tombstone = at(1, 99, "DEBUG", """
                pid: 12, tid: 12, name: sample.notes  >>> org.sample.notes <<<
                Abort message: 'No pending exception expected: java.lang.OutOfMemoryError: %s'
                backtrace:""".formatted(FULL));
        for (String before : List.of("", at(0, 12, "art", throwing(FULL)) + at(0, 12, "libc", SIGNAL))) {
            Heard heard = read(before + tombstone);
            assertThat(heard.ooms).extracting(Oom::fatal, Oom::message).containsExactly(tuple(true, FULL));
            assertThat(heard.processes)
                    .extracting(LogProcess::pid, LogProcess::name)
                    .containsExactly(tuple(12, "org.sample.notes"));
        }
    }

    @Test
    void aTombstoneWithoutPrefixesSuppliesTheStack() {
        Heard heard = read("W/art(12): " + throwing(FULL) + "\nF/libc(12): " + SIGNAL + """

                pid: 12, tid: 12, name: sample.notes  >>> org.sample.notes <<<
                Abort message: 'JNI DETECTED ERROR IN APPLICATION: pending exception java.lang.OutOfMemoryError: %s
                  at void a.Sync.read() (PG:-2)
                """.formatted(FULL));
        assertThat(heard.ooms).extracting(Oom::fatal).containsExactly(true);
        assertThat(OomStacks.blamedFrames(heard.ooms.get(0).stackTrace())).containsExactly("a.Sync.read");
    }

    @Test
    void dalviksDumpOfTheThreadIsTheStackOfACaughtError() {
        String dump = "\"main\" prio=5 tid=1 RUNNABLE\n  | group=\"main\"\n  at a.Sync.read(Sync.java:~4)";
        List<Oom> ooms = read(at(0, 12, "dalvikvm-heap", "Out of memory on a 64-byte allocation.")
                        + at(0, 12, "dalvikvm", dump))
                .ooms;
        assertThat(ooms).extracting(Oom::fatal, Oom::requestedBytes).containsExactly(tuple(false, 64L));
        assertThat(OomStacks.blamedFrames(ooms.get(0).stackTrace())).containsExactly("a.Sync.read");
    }

    @Test
    void aPastedCrashThatLostItsFirstLineIsFatal() {
        Heard heard = read("```" + at(0, 12, "AndroidRuntime", "Process: org.sample.notes, PID: 12")
                + "    java.lang.OutOfMemoryError: " + FULL);
        assertThat(heard.ooms).extracting(Oom::fatal).containsExactly(true);
        assertThat(read("Process: org.sample.notes, PID: 12\n  java.lang.OutOfMemoryError: " + FULL).ooms)
                .extracting(Oom::fatal)
                .containsExactly(true);
    }

    @Test
    void linesBeforeTheFirstDateAreUndated() {
        assertThat(read("D/dalvikvm(7): " + GC + "\n" + at(0, 12, "dalvikvm", GC)).processes)
                .extracting(LogProcess::dated)
                .containsExactly(false, true);
    }

    @Test
    void anAbortOfAnotherCauseLeavesAnErrorCaught() {
        String thrown = at(0, 12, "art", throwing(FULL));
        for (String abort : List.of(
                at(9, 12, "libc", SIGNAL),
                at(0, 12, "libc", SIGNAL).replace("12 I", "13 I"),
                at(
                        0,
                        12,
                        "art",
                        "JNI DETECTED ERROR IN APPLICATION: pending exception java.lang.NullPointerException\n"
                                + SIGNAL))) {
            assertThat(read(thrown + abort).ooms).extracting(Oom::fatal).containsExactly(false);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LLVM ERROR: OOM: reason = Max heap size was exceeded | true
            terminating due to uncaught exception of type std::bad_alloc: std::bad_alloc | true
            Could not allocate memory: System out of memory! | true
            Exhausted heap space, trying to allocate 4096 bytes. | false
            """)
    void nativeRuntimesRunOutOfNativeMemory(String line, boolean fatal) {
        assertThat(read(at(0, 12, "runtime", line)).ooms)
                .extracting(Oom::kind, Oom::fatal)
                .containsExactly(tuple(OomKind.NATIVE, fatal));
    }

    @Property(tries = 50, seed = "1")
    void eachRetryIsOneErrorWithItsFirstTry(
            @ForAll @IntRange(min = 12 << 10, max = 1 << 30) int size,
            @ForAll @IntRange(min = 1, max = 20) int errors) {
        String pair = throwing(FULL.replace("24", "" + size)) + "\n"
                + throwing(FULL.replace("24", "" + (size + 7) / 8 * 8)) + "\n";
        assertThat(read(at(0, 12, "art", pair.repeat(errors))).ooms).hasSize(errors);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Large object allocation failed: ashmem_create_region failed: Too many open files | 0 | ROOMY | file_descriptor
            Large object allocation failed: Failed anonymous mmap(0x0, 36864): Out of memory | 0 | ROOMY | native
            Large object allocation failed: ashmem_create_region failed: Too many open files | 9 | ROOMY | unknown
            socket failed: EMFILE (Too many open files) | 0 | FULL | heap_exhausted
            ashmem_create_region failed for 'indirect ref table': Too many open files | 0 | Could not allocate JNI Env: Failed anonymous mmap | file_descriptor
            Failed anonymous mmap(0x0, 8192): Out of memory | 0 | Could not allocate JNI Env | thread
            """)
    void theLinesJustBeforeSettleWhatTheMessageLeavesOpen(
            String before, int secondsLater, String message, String kind) {
        String thrown = message.replace("FULL", FULL)
                .replace("ROOMY", FULL.replace("24", "32780").replace("8B", "170MB"));
        assertThat(read(at(0, 12, "art", before) + at(secondsLater, 12, "art", throwing(thrown))).ooms)
                .extracting(oom -> oom.kind().toString())
                .containsExactly(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            lowmemorykiller | Kill 'org.sample.notes' (12), uid 10231, oom_score_adj 0 to free 9000kB rss | low_memory foreground
            lowmemorykiller | Kill 'org.sample.notes' (12), uid 10231, oom_adj 905 to free 9000kB | low_memory cached
            lowmemorykiller | Killing 'org.sample.notes' (12), uid 10231, adj 200 | low_memory service
            lmkd | Reclaim 'org.sample.notes' (12), uid 10231, oom_score_adj 700, state 15 | low_memory background
            kernel | <6>[ 91.5] lowmemorykiller: Killing 'rg.sample.notes' (17) (tgid 12), adj 100, | low_memory foreground
            lowmemorykiller | Killing 'rg.sample.notes' (12), adj 529, | low_memory cached
            kernel | send sigkill to 12 (rg.sample.notes), adj 2, size 9000 | low_memory service
            Out of memory | Killed process 12 (rg.sample.notes) total-vm:9kB, anon-rss:8kB, UID:1 oom_score_adj:700 | low_memory background
            Out of memory | Killed process 12 (rg.sample.notes) total-vm:9kB, anon-rss:8kB | low_memory null
            ActivityManager | Killing 12:org.sample.notes/u0a231 (adj 15): empty #17 | other cached
            ActivityManager | Killing 12:org.sample.notes/u0a231 (adj 0): stop org.sample.notes | user_requested foreground
            ActivityManager | Killing 12:org.sample.notes/u0a231 (adj 50): MemoryLimiter:AnonSwap | memory_limiter service
            ActivityManager | No longer want org.sample.notes (pid 12): hidden #16 | other null
            am_kill | [0,12,org.sample.notes,900,bg anr,185584] | anr cached
            """)
    void aKillIsTheExitOfTheProcessThatItNames(String tag, String line, String expected) {
        String kill = at(5, 1, tag, line);
        Heard heard = read(at(0, 12, "dalvikvm", GC) + kill + kill + at(9, 12, "dalvikvm", GC));

        assertThat(heard.exits).hasSize(1);
        Ending ending = heard.exits.get(0).endingOn(Device.UNKNOWN);
        assertThat(ending.reason() + " " + ending.state()).isEqualTo(expected);
        assertThat(heard.processes).extracting(LogProcess::name).containsExactly("org.sample.notes", null);
    }

    @Test
    void otherAppsMatterOnlyIfTheyAreKilledForMemory() {
        Heard heard = read(at(0, 1, "ActivityManager", """
                Killing 20:com.other/u0a1 (adj 905): empty #17
                Killing 21:org.sample.notes:sync/u0a2 (adj 905): empty #17
                Kill 'com.third' (22), uid 10003, oom_score_adj 905 to free 9kB"""));
        assertThat(heard.processes).extracting(LogProcess::pid).containsExactly(21, 22);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            == dumpstate: 2019-03-23 08:00:00~------ SYSTEM LOG ------~GC | 2019
            GC~03-22 14:00:01.000 9 9 F DEBUG: Timestamp: 2020-03-22 14:00:01.2+0100~GC | 2020
            GC~2021-03-22 14:00:00.000 9 9 I art: LINE | 2021
            GC~03-22 14:00:01.000 9 9 I Profile: born 2012-03-22 03:10:00 | 2025
            """)
    void takesTheYearFromTheFile(String lines, int year) {
        Heard heard = read(
                lines.replace("GC", at(0, 12, "art", GC)).replace("LINE", GC).replace('~', '\n'));
        assertThat(heard.gcs)
                .extracting(gc -> Instant.ofEpochMilli(gc.at() + heard.summary.correctionMillis()))
                .containsOnly(Instant.parse(year + "-03-22T14:00:00Z"));
    }

    @Property(tries = 300, seed = "1")
    void aClockThatWasUnsetAtBootMovesNoLaterLine(
            @ForAll @IntRange(max = 364) int bootDaysAgo, @ForAll @IntRange(max = 330) int daysAgo) {
        Instant real = Instant.parse(NOW).minusSeconds(daysAgo * 86_400L);
        Instant boot = Instant.parse(NOW).minusSeconds(bootDaysAgo * 86_400L);
        DateTimeFormatter format =
                DateTimeFormatter.ofPattern("MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

        Heard heard = read(format.format(boot) + " 0 0 I : boot\n" + format.format(real) + " 12 12 I art: " + GC);

        assertThat(Instant.ofEpochMilli(heard.gcs.get(0).at())).isEqualTo(real);
    }

    private static String throwing(String message) {
        return "Throwing OutOfMemoryError \"" + message + "\"";
    }

    private static Heard read(String log) {
        return Heard.from(log, NOW);
    }
}
