package dev.headroom.causes;

import dev.headroom.dumps.TestDumps;
import dev.headroom.hprof.AndroidDump;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/** Simulated heaps of a few hundred kilobytes. Each has a large but normal cache, native pixels, and noise. */
public final class PlantedHeaps {
    public static final String CACHE = "com.example.Images.cache";
    public static final String EVENTS = "com.example.Log.events";
    public static final String PAGES = "com.example.Feed.pages";

    private final Random random = new Random(1);

    public byte[] healthy() {
        return heap(EVENTS, 5);
    }

    /** The field holds less than the cache does. */
    public byte[] filledBy(String field) {
        return heap(field, 120);
    }

    public byte[] heap(String field, int kilobytes) {
        return TestDumps.of(34, dump -> {
            hold(dump, CACHE, 200);
            hold(dump, field, kilobytes);
            for (int i = 0; i < 5; i++) {
                hold(dump, "com.example.Noise" + i + ".items", 3 + random.nextInt(6));
            }
            long[] bitmaps = LongStream.generate(() -> dump.bitmap(100, 100, 0))
                    .limit(kilobytes / 10 + 2)
                    .toArray();
            dump.statics("com.example.Gallery", Map.of("pixels", dump.list(bitmaps)));
        });
    }

    private void hold(AndroidDump dump, String field, int kilobytes) {
        long[] items = LongStream.generate(() -> dump.bytes(950 + random.nextInt(100)))
                .limit(kilobytes)
                .toArray();
        int dot = field.lastIndexOf('.');
        dump.statics(field.substring(0, dot), Map.of(field.substring(dot + 1), dump.list(items)));
    }
}
