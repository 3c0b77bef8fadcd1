package dev.headroom.benchmark;

import static dev.headroom.benchmark.SimulatedFiles.THREADTIME;
import static dev.headroom.benchmark.SimulatedFiles.gcLine;
import static dev.headroom.benchmark.SimulatedFiles.message;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.testing.Api;
import java.io.IOException;
import java.util.function.IntFunction;

/** Uploads simulated logcat files of 200 MB, each twice, and prints the rate from first byte to answer. */
public final class LogcatBenchmark {
    private static final int BYTES = 200_000_000;
    private static final String STUDIO =
            "2025-03-22 14:09:12.173  4711-4720  m.example.shop          com.example.shop                     I  ";
    private static final String DALVIK =
            "D/dalvikvm(%d): GC_FOR_ALLOC freed 512K, 9%% free %dK/9991K, paused 31ms, total 31ms";
    private static final String EXPORTED =
            "{\"header\": {\"logLevel\": \"INFO\", \"pid\": 4711, \"tid\": 4720, \"processName\": \"com.example.shop\","
                    + " \"tag\": \"shop\", \"timestamp\": {\"seconds\": 1742652552, \"nanos\": 0}}, \"message\": \"";

    private LogcatBenchmark() {}

    public static void main(String[] args) throws IOException {
        try (var scratch = Scratch.create();
                var headroom = new HeadroomTarget(scratch.folder())) {
            Api api = headroom.app.api();
            System.out.println("| File, MB a second | First upload | Second |\n|---|--:|--:|");
            time(api, "`threadtime`, 1% GC lines", file(i -> THREADTIME + message(i)));
            time(api, "`brief`, 1% GC lines", file(i -> "I/m.example.shop( 4711): " + message(i)));
            time(api, "Android Studio's window, 1% GC lines", file(i -> STUDIO + message(i)));
            time(
                    api,
                    "`.logcat` export, 1% GC lines",
                    Api.bytes("{\"logcatMessages\": [" + new String(file(i -> EXPORTED + message(i) + "\"},"), UTF_8)
                            + "{}]}"));
            time(api, "No prefix, 1% GC lines", file(SimulatedFiles::message));
            time(api, "`threadtime`, only ART's GC lines", file(i -> THREADTIME + gcLine(i)));
            time(
                    api,
                    "`brief`, only Dalvik's GC lines, of 100 processes",
                    file(i -> DALVIK.formatted(1 + i % 100, i % 9000)));
        }
    }

    private static byte[] file(IntFunction<String> line) {
        return SimulatedFiles.lines(BYTES, line);
    }

    private static void time(Api api, String name, byte[] file) {
        System.out.printf("| %s | %.0f | %.0f |%n", name, upload(api, file), upload(api, file));
    }

    private static double upload(Api api, byte[] file) {
        String path = api.newApp().path("logcat");
        long start = System.nanoTime();
        api.admin("POST", path, file).ok();
        return file.length * 1e3 / (System.nanoTime() - start);
    }
}
