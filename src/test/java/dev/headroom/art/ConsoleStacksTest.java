package dev.headroom.art;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.telemetry.OomKind;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stacks as crash consoles print them. All are written for this test. */
class ConsoleStacksTest {
    private static final List<String> FORMS = List.of(
            "\tat CLASS.METHOD(FILE:LINE)",
            "  at CLASS.METHOD (FILE:LINE)",
            "       at CLASS.METHOD + LINE(FILE:LINE)",
            "\tat app/shop@1.0/CLASS.METHOD(FILE:LINE)",
            "E AndroidRuntime: \tat CLASS.METHOD(FILE:~LINE) ~[shop.jar]",
            "java_vm_ext.cc:542]   at byte[] CLASS.METHOD(int, a.B[]) (FILE:LINE)",
            "CLASS.METHOD (FILE:LINE)",
            "    FILE:LINE - CLASS.METHOD",
            "CLASS in METHOD at line LINE");

    @Provide
    Arbitrary<String> forms() {
        return Arbitraries.of(FORMS);
    }

    @Provide
    Arbitrary<String> classes() {
        return Arbitraries.of("a", "a.b", "com.example.Shop$2", "com.example.-$$Lambda$Shop$a_b-c", "j$.util.Ärger");
    }

    @Provide
    Arbitrary<String> methods() {
        return Arbitraries.of("a", "<init>", "lambda$open$0", "draw-Aj0sq", "at", "in");
    }

    @Provide
    Arbitrary<String> files() {
        return Arbitraries.of(
                "Shop.kt", "", "Unknown Source", "r8-map-id-5b46", ":com.google.gms@12@1.2 (0403-19)", "a:b");
    }

    @Property(tries = 500, seed = "1")
    void everyFormGivesTheSameFrame(
            @ForAll("forms") String form,
            @ForAll("classes") String className,
            @ForAll("methods") String method,
            @ForAll("files") String file,
            @ForAll @IntRange(max = 70_000) int line) {
        PrintedFrame frame = PrintedFrame.in(form.replace("CLASS", className)
                .replace("METHOD", method)
                .replace("FILE", file)
                .replace("LINE", Integer.toString(line)));

        assertThat(frame)
                .extracting(PrintedFrame::className, PrintedFrame::method, PrintedFrame::line)
                .containsExactly(className, method, line);
    }

    @Provide
    Arbitrary<String> scraps() {
        return Arbitraries.of(
                        "at ",
                        "a.B",
                        ".",
                        "(",
                        ")",
                        ":",
                        "7",
                        " ",
                        "\n",
                        " - ",
                        " in ",
                        "/",
                        "... 1 more",
                        "Caused by: ",
                        "java.lang.OutOfMemoryError")
                .list()
                .ofMaxSize(30)
                .map(scraps -> String.join("", scraps));
    }

    @Property(tries = 1000, seed = "1")
    void noTextBeforeTheErrorChangesItsFrames(@ForAll("scraps") String text) {
        assertThat(OomStacks.blamedFrames(
                        text + "\nCaused by: java.lang.OutOfMemoryError: x\n\tat a.Sync.begin(Sync.java:1)"))
                .containsExactly("a.Sync.begin");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            at a.B.c | a.B.c
            at a.B.c(Posix.java:-2) | a.B.c
            at a.B.c(unavailable:-1) | a.B.c
            at void a.B.c() ((null):-1) | a.B.c
            at a.B.(B.java:0) | a.B.<init>
            at a.B.&lt;init&gt;(B.java) | a.B.<init>
            at a.B$$Lambda$1/0x0000000800c0.run(Unknown Source) | a.B$$Lambda$1/0x0000000800c0.run
            look at example.com |
            java.lang.OutOfMemoryError in MainActivity |
            java.lang.OutOfMemoryError (Heap Size=7000KB) |
            native: #00 pc 0004793e /system/lib/libc.so (abort+12) |
            """)
    void framesWithoutALineAndLinesThatAreNoFrame(String line, String name) {
        PrintedFrame frame = PrintedFrame.in(PrintedFrame.lines(line).get(0));
        assertThat(frame == null ? null : frame.name()).isEqualTo(name);
        assertThat(frame == null ? 0 : frame.line()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                """
            java.lang.Thread.start;

            a.Sync.begin (Sync.java:4);

            ### Reason ###

            java.lang.OutOfMemoryError
            """,
                """
            Exception java.lang.RuntimeException:
              at a.Main.start (Main.java:1)
            Caused by java.lang.OutOfMemoryError:
              at java.lang.Thread.nativeCreate
              at java.lang.Thread.start (Thread.java:9)
              at a.Sync.begin (Sync.java:4)
            """,
                """
            Fatal Exception: java.lang.OutOfMemoryError
            pthread_create (1040KB stack) failed: Try again
                   at java.lang.Thread.start + 9(Thread.java:9)
                   at a.Sync.begin + 4(Sync.java:4)

            main:
                   at a.Main.start(Main.java:1)
            """,
                """
            **java.lang.OutOfMemoryError** in **MainActivity**
            pthread_create (1040KB stack) failed: Try again

            ## Stacktrace

                Thread.java:9 - java.lang.Thread.start
                Sync.java:4 - a.Sync.begin
            """,
                """
            OutOfMemoryError: pthread_create (1040KB stack) failed: Try again
                at java.lang.Thread.start(Thread.java:9)
                at a.Sync.begin(Sync.java:4)
            ...
            (12 additional frame(s) were not displayed)
            RuntimeException: java.lang.OutOfMemoryError: pthread_create (1040KB stack) failed: Try again
                at a.Main.start(Main.java:1)
            """,
                """
            java.lang.OutOfMemoryError
            "sync" prio=5 tid=12 Runnable
              | group="main" sCount=0
              at java.lang.Thread.start(Thread.java:9)
              - locked <0x0a> (a java.lang.Thread)
              at a.Sync.begin(Sync.java:4)
            "main" prio=5 tid=1 Native
              at a.Main.start(Main.java:1)
            """,
                "a.Failure: x at a.Main.start(Main.java:1) Caused by: java.lang.OutOfMemoryError at java.lang.Thread.start(Thread.java:9) at a.Sync.begin(Sync.java:4)"
            })
    void onlyTheErrorsOwnFramesCount(String stack) {
        assertThat(OomStacks.blamedFrames(stack)).containsExactly("java.lang.Thread.start", "a.Sync.begin");
        assertThat(OomMessages.parse(0, null, stack, true, null).kind()).isEqualTo(OomKind.THREAD);
    }
}
