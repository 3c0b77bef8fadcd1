package dev.headroom.benchmark;

import dev.headroom.testing.Api;
import java.io.ByteArrayOutputStream;
import java.util.function.IntFunction;

/** Logcat files and R8 mappings of a given size. */
final class SimulatedFiles {
    static final String THREADTIME = "03-22 14:09:12.173  4711  4720 I m.example.shop: ";
    private static final String GC =
            "Background young concurrent copying GC freed %d(22MB) AllocSpace objects, 2(104KB) LOS objects, 3%% free, %dMB/203MB, paused 412us,1.250ms total 102.692ms";
    private static final String NOISE = "Displayed the feed for request 4711 after 312 ms, 24 items from the cache";

    private SimulatedFiles() {}

    static String gcLine(int i) {
        return GC.formatted(500_000 + i, i % 200);
    }

    /** One message in a hundred is a GC line. */
    static String message(int i) {
        return i % 100 == 0 ? gcLine(i) : NOISE;
    }

    static byte[] mapping(int bytes) {
        String members = "    android.content.Context context -> a"
                + "\n    10:12:void com.example.shop.Binder.bind(android.view.View,int):100:102 -> b".repeat(15);
        return lines(
                bytes,
                i -> "com.example.shop.feature.Screen" + i + " -> p" + i / 26 + "." + (char) ('a' + i % 26) + ":\n"
                        + members);
    }

    static byte[] lines(int bytes, IntFunction<String> line) {
        var file = new ByteArrayOutputStream(bytes + 10_000);
        for (int i = 0; file.size() < bytes; i++) {
            file.writeBytes(Api.bytes(line.apply(i) + "\n"));
        }
        return file.toByteArray();
    }
}
