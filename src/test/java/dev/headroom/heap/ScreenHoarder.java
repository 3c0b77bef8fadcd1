package dev.headroom.heap;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A program that keeps its screens in two places, among innocent collections. It dumps its own heap. */
public final class ScreenHoarder {
    static final class Screen {
        final byte[] pixels = new byte[200_000];
    }

    static final class Bus {
        static final List<Screen> listeners = new ArrayList<>();
    }

    static final class Navigator {
        static final Navigator INSTANCE = new Navigator();

        final Deque<Screen> backStack = new ArrayDeque<>();
    }

    static final class Catalog {
        static final Map<Integer, byte[]> thumbnails = new HashMap<>();
        static final List<String> titles = new ArrayList<>();
    }

    private ScreenHoarder() {}

    public static void main(String[] arguments) throws IOException {
        for (int i = 0; i < 170; i++) {
            Bus.listeners.add(new Screen());
            Navigator.INSTANCE.backStack.push(Bus.listeners.get(i));
        }
        for (int i = 0; i < 2000; i++) {
            Catalog.thumbnails.put(i, new byte[10_000]);
            Catalog.titles.add("x".repeat(8000) + i);
        }
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(arguments[0], true);
    }
}
