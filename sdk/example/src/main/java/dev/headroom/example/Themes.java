package dev.headroom.example;

import java.util.ArrayList;
import java.util.List;

/** Lives as long as the process, and so does whatever forgets to unsubscribe. */
final class Themes {
    private static final List<Object> SUBSCRIBERS = new ArrayList<>();

    private Themes() {}

    static void subscribe(Object screen) {
        SUBSCRIBERS.add(screen);
    }

    static void unsubscribe(Object screen) {
        SUBSCRIBERS.remove(screen);
    }
}
