package dev.headroom.example;

import java.util.HashMap;
import java.util.Map;

/** Keeps screens for the back button, and never lets one go. */
final class History {
    private static final Map<Integer, Object> SCREENS = new HashMap<>();

    private History() {}

    static void remember(Object screen) {
        SCREENS.put(SCREENS.size(), screen);
    }
}
