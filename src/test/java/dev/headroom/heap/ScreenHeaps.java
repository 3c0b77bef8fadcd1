package dev.headroom.heap;

import dev.headroom.hprof.AndroidDump;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Simulated heaps of an app that keeps screens of 10 KB in a listener list and a stack, under one build's names. */
public record ScreenHeaps(String screen, String bus, String listeners, String nav, String stack) {
    public static final ScreenHeaps CLEAR =
            new ScreenHeaps("com.example.Screen", "com.example.Bus", "listeners", "com.example.Nav", "stack");
    public static final ScreenHeaps ONE_BUILD = new ScreenHeaps("a.a", "a.b", "a", "a.c", "b");
    public static final ScreenHeaps OTHER_BUILD = new ScreenHeaps("a.b", "a.c", "b", "a.a", "a");

    /** An innocent megabyte lies beside them. */
    public Consumer<AndroidDump> with(int listening, int stacked) {
        return dump -> {
            dump.declare(screen, AndroidDump.OBJECT, Map.of(), "pixels");
            long[] screens = LongStream.generate(() -> dump.object(screen, "pixels", dump.bytes(9_993)))
                    .limit(listening)
                    .toArray();
            dump.statics(bus, Map.of(listeners, dump.list(screens)));
            dump.statics(nav, Map.of(stack, dump.list(Arrays.copyOf(screens, stacked))));
            dump.statics("com.example.Catalog", Map.of("pages", dump.list(dump.bytes(1 << 20))));
        };
    }

    public String mapping() {
        return """
                com.example.Screen -> %s:
                    1:4:void draw():10:13 -> a
                com.example.Bus -> %s:
                    java.util.List listeners -> %s
                com.example.Nav -> %s:
                    java.util.List stack -> %s
                """.formatted(screen, bus, listeners, nav, stack);
    }
}
