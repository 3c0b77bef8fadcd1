package dev.headroom.art;

import static dev.headroom.text.Samples.FULL_HEAP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OomMessagesTest {
    private static final String CHAIN = """
            java.lang.RuntimeException: Unable to start activity
            \tat android.app.ActivityThread.launch(ActivityThread.java:1)
            \tat com.example.Shop.lambda$open$3$com-example-Shop(Shop.java:2)
            \tat com.example.Shop$$ExternalSyntheticLambda7.run(Unknown Source:4)
            \tat android.os.Looper.loop(Looper.java:3)
            \tSuppressed: java.lang.OutOfMemoryError: Metaspace
            \t\tat com.example.Closer.close(Closer.java:1)
            Caused by: java.lang.OutOfMemoryError: pthread_create (1040KB stack) failed: Try again
            \tat java.lang.Thread.nativeCreate(Native Method)
            \tat java.base/java.lang.Thread.start(Thread.java:883)
            \tat com.example.Sync$2.run(Sync.java:40)
            \t... 3 more
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Failed to allocate a 16777215 byte allocation with 9 free bytes and -2MB until OOM | heap_exhausted | 16777215 |
            FAILED TO ALLOCATE A 16777216 BYTE ALLOCATION | large_allocation | 16777216 |
            Failed to allocate a 26843545 byte allocation, growth limit 268435456 | heap_exhausted | 26843545 | 268435456
            Failed to allocate a 26843546 byte allocation, growth limit 268435456 | large_allocation | 26843546 | 268435456
            Failed to allocate a 99000000 byte allocation; giving up on allocation because | heap_exhausted | 99000000 |
            Failed to allocate a 64 byte allocation, growth limit 26843545 | heap_exhausted | 64 |
            Failed to allocate a 18446744073709551615 byte allocation | large_allocation | |
            Failed to allocate a 64 byte allocation; failed due to fragmentation (largest possible contiguous allocation 64 bytes) | heap_exhausted | 64 |
            Failed to allocate a 64 byte allocation; failed due to fragmentation (largest possible contiguous allocation 63 bytes) | fragmentation | 64 |
            OutOfMemoryError thrown while trying to handle a stack overflow; no stack trace available | heap_exhausted | |
            int[] of length 2000000000 would overflow | large_allocation | |
            pthread_create (stack size 16384 bytes) failed: Try again | thread | |
            Could not allocate JNI Env | file_descriptor | |
            Could not allocate JNI Env: Failed anonymous mmap(0x0, 8192): Out of memory | thread | |
            bitmap size exceeds VM budget(Heap Size=7000KB, Allocated=3000KB) | bitmap | |
            (Heap Size=7000KB, Allocated=3000KB) | heap_exhausted | |
            native heap string alloc failed | native | |
            Cannot reserve 2048 bytes of direct buffer memory (allocated: 1, limit: 134217728) | direct_buffer | 2048 |
            Compressed class space | metaspace | |
            Failed to allocate a 32780 byte allocation with 4194304 free bytes and 170MB until OOM | unknown | 32780 |
            Failed to allocate a 24 byte allocation with 0 free bytes and 3GB until OOM | heap_exhausted | 24 |
            Failed to allocate a 150000000 byte allocation with 151000000 free bytes and 144MB until OOM, growth limit 268435456; giving up on allocation | large_allocation | 150000000 | 268435456
            std::bad_alloc | native | |
            LLVM ERROR: OOM: [HermesRuntime] reason = Max heap size was exceeded | native | |
            Exhausted heap space, trying to allocate 400032 bytes. | native | 400032 |
            PushLocalFrame | native | |
            something new | unknown | |
            | unknown | |
            """)
    void classifies(String message, String kind, Long requested, Long limit) {
        assertThat(OomMessages.parse(1, message, null, false, "Feed"))
                .isEqualTo(new Oom(1, OomKind.of(kind), requested, limit, message, null, false, "Feed"));
    }

    @Test
    void findsTheErrorInAChainOfCauses() {
        for (String message : Arrays.asList(null, "", "Unable to start activity", "pthread_create (10")) {
            Oom oom = OomMessages.parse(0, message, CHAIN, true, null);
            assertThat(oom.kind()).isEqualTo(OomKind.THREAD);
            assertThat(oom.message()).isEqualTo("pthread_create (1040KB stack) failed: Try again");
        }
        assertThat(OomMessages.parse(0, FULL_HEAP, CHAIN, true, null).message()).isEqualTo(FULL_HEAP);
    }

    @ParameterizedTest
    @CsvSource({
        "java.lang.Thread.nativeCreate, thread",
        "android.graphics.Bitmap.nativeCreate, bitmap",
        "dalvik.system.VMRuntime.newNonMovableArray android.graphics.BitmapFactory.nativeDecodeAsset, bitmap",
        "dalvik.system.VMRuntime.newNonMovableArray java.nio.DirectByteBuffer$MemoryRef.<init>, direct_buffer",
        "java.io.ByteArrayOutputStream.hugeCapacity, large_allocation",
        "android.os.Parcel.nativeWriteString16, native",
        "java.util.ArrayList.iterator java.lang.Thread.start, unknown"
    })
    void theTopFrameSpeaksOnlyWhereTheMessageIsStripped(String frames, String kind) {
        String stack = "Exception java.lang.OutOfMemoryError:\n  at " + frames.replace(" ", "\n  at ");
        assertThat(OomMessages.parse(0, null, stack, true, null).kind()).hasToString(kind);
        assertThat(OomMessages.parse(0, FULL_HEAP, stack, true, null).kind()).isEqualTo(OomKind.HEAP_EXHAUSTED);
    }

    @Test
    void aFrameOrASuppressedErrorIsNoOom() {
        assertThat(OomMessages.mentionsOom(CHAIN)).isTrue();
        assertThat(OomMessages.mentionsOom("java.lang.OutOfMemoryError")).isTrue();
        assertThat(OomMessages.mentionsOom(CHAIN.substring(0, CHAIN.indexOf("Caused by"))))
                .isFalse();
        assertThat(OomMessages.mentionsOom(
                        "a.B: no OutOfMemoryError today\n\tat java.lang.OutOfMemoryError.<init>(X.java:1)"))
                .isFalse();
    }

    @Test
    void blamesTheErrorsOwnFramesHoweverTheyAreNumberedOrPasted() {
        String nextBuild = CHAIN.replace("$2", "$5")
                .replace("open$3$com-example-Shop", "open$0")
                .replace(":40", ":44");
        assertThat(List.of(
                        CHAIN,
                        nextBuild,
                        CHAIN.replace("\n", "\r\n"),
                        CHAIN.replaceAll("(?m)^", "E/AndroidRuntime( 12): ")))
                .allSatisfy(stack -> assertThat(OomStacks.blamedFrames(stack))
                        .containsExactly(
                                "java.lang.Thread.start", "com.example.Sync$N.run", "com.example.Shop.lambda$open$N"));
    }

    @Test
    void blamesBareFramesAndPlatformFramesWhereThereAreNoOthers() {
        assertThat(OomStacks.blamedFrames("at java.util.Arrays.copyOf(Arrays.java:1)"))
                .containsExactly("java.util.Arrays.copyOf");
        assertThat(OomStacks.blamedFrames("java.lang.OutOfMemoryError: x at a.B.c(B.java:1) at a.B.d(B.java:2)"))
                .containsExactly("a.B.c", "a.B.d");
        assertThat(OomStacks.blamedFrames("java.lang.OutOfMemoryError")).isEmpty();
    }

    @Test
    void readsAStackCutAnywhere() {
        for (int end = 0; end <= CHAIN.length(); end++) {
            String cut = CHAIN.substring(0, end);
            assertThat(OomMessages.parse(0, null, cut, true, null).kind())
                    .as(cut)
                    .isIn(OomKind.UNKNOWN, OomKind.THREAD);
        }
    }
}
