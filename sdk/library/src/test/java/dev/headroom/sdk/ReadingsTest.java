package dev.headroom.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The Android layer's logic. The inputs are written for these tests, in the shapes that Android gives. */
class ReadingsTest {
    @TempDir
    Path folder;

    @Test
    void addsSwapToAnonymousMemory() throws IOException {
        assertThat(
                        status(
                                "Name:\tVmSize: 9\nVmSize:\t15728640 kB\nRssAnon:\t   90112 kB\nVmSwap:\t 2048 kB\nThreads:\t41\n"))
                .isEqualTo(SdkFixture.json("{'anonBytes': 94371840, 'virtualBytes': 16106127360, 'threads': 41}"));
    }

    @Test
    void leavesOutWhatAnOldKernelLacksOrTheBufferCutOff() throws IOException {
        assertThat(status("Name:\tshop\nVmSize:\t 1000 kB\nVmSwap:\t 8 kB\nThreads:\t4"))
                .isEqualTo(SdkFixture.json("{'virtualBytes': 1024000}"));
        assertThat(status("")).isEmpty();
    }

    @Test
    void turnsGcTotalsIntoActivityBetweenSnapshots() {
        Map<String, String> totals = new HashMap<>(Map.of(
                "art.gc.gc-count", "10",
                "art.gc.gc-time", "200",
                "art.gc.blocking-gc-count", "1",
                "art.gc.blocking-gc-time", "30",
                "art.gc.bytes-allocated", "5000000000"));
        GcCounters counters = new GcCounters(totals::get);
        assertThat(activity(counters, 1_000)).isEmpty();

        totals.putAll(Map.of("art.gc.gc-count", "13", "art.gc.gc-time", "290", "art.gc.bytes-allocated", "5000000700"));
        assertThat(activity(counters, 1_000)).isEmpty();
        assertThat(activity(counters, 11_000)).isEqualTo(SdkFixture.json("""
                {'elapsedMillis': 10000, 'count': 3, 'timeMillis': 90, 'blockingCount': 0, 'blockingTimeMillis': 0,
                 'allocatedBytes': 700}"""));

        totals.putAll(Map.of("art.gc.gc-count", "2", "art.gc.gc-time", "soon"));
        totals.remove("art.gc.bytes-allocated");
        assertThat(activity(counters, 12_000))
                .isEqualTo(SdkFixture.json("{'elapsedMillis': 1000, 'blockingCount': 0, 'blockingTimeMillis': 0}"));

        totals.put("art.gc.gc-time", "400");
        assertThat(activity(counters, 13_000).has("timeMillis")).isFalse();
    }

    @Test
    void namesProcessesAsTheManifestDoes() throws IOException {
        assertThat(processName("com.shop\0\0\0")).isEqualTo("main");
        assertThat(processName("com.shop:push\0\0")).isEqualTo("push");
        assertThat(processName("com.shop.shared\0")).isEqualTo("com.shop.shared");
    }

    @ParameterizedTest
    @CsvSource({"FOREGROUND, 100 200", "SERVICE, 125 130 230", "BACKGROUND, 150 170 300 325 350", "CACHED, 400 500 1000"
    })
    void readsTheStateFromTheImportance(ProcessState state, String importances) {
        assertThat(importances.split(" "))
                .allMatch(importance -> ProcessState.ofImportance(Integer.parseInt(importance)) == state);
    }

    /** A heap that always holds 60 bytes, and that a collection resizes just before one of the reads. */
    @ParameterizedTest
    @CsvSource({"100, 400, 1", "100, 400, 2", "400, 100, 1", "400, 100, 2"})
    void readsTheUsedHeapRightWhileItIsResized(long sizeBefore, long sizeAfter, int readsBefore) {
        Platform resized = new Platform() {
            private int reads;

            @Override
            long committedBytes() {
                return reads++ < readsBefore ? sizeBefore : sizeAfter;
            }

            @Override
            long freeBytes() {
                return committedBytes() - 60;
            }

            @Override
            File folder() {
                return folder.toFile();
            }

            @Override
            void describe(Facts facts) {}
        };

        assertThat(resized.usedBytes()).isEqualTo(60);
    }

    private static final class Feed {}

    private static final class Cart {}

    @Test
    void staysInTheForegroundFromOneActivityToTheNextAndThroughARotation() {
        Visibility visibility = new Visibility();
        Object feed = new Feed();
        Object cart = new Cart();
        Object rotatedCart = new Cart();

        assertThat(visibility.isShown()).isFalse();
        assertThat(visibility.shown(feed)).isTrue();
        assertThat(visibility.shown(feed)).isFalse();
        assertThat(visibility.shown(cart)).isFalse();
        assertThat(visibility.hidden(feed, false)).isFalse();
        assertThat(visibility.hidden(cart, true)).isFalse();
        assertThat(visibility.isShown()).isTrue();
        assertThat(visibility.shown(rotatedCart)).isFalse();
        assertThat(visibility.screen()).isEqualTo("Cart");
        assertThat(visibility.hidden(rotatedCart, false)).isTrue();
        assertThat(visibility.isShown()).isFalse();
    }

    @Test
    void theAppsScreenNamesWinOverActivities() {
        Visibility visibility = new Visibility();
        visibility.nameScreen("Checkout");
        visibility.shown(new Feed());

        assertThat(visibility.screen()).isEqualTo("Checkout");
    }

    private JsonNode status(String text) throws IOException {
        Line line = Line.of(Line.SNAPSHOT);
        Files.writeString(folder.resolve("status"), text);
        new ProcStatus(folder.toFile()).addTo(line);
        return SdkFixture.json(line);
    }

    private String processName(String commandLine) throws IOException {
        Files.writeString(folder.resolve("cmdline"), commandLine);
        return new ProcStatus(folder.toFile()).processName("com.shop");
    }

    private static JsonNode activity(GcCounters counters, long millis) {
        Line line = Line.of(Line.SNAPSHOT);
        counters.addTo(line, millis);
        return SdkFixture.json(line).path("gcActivity");
    }
}
