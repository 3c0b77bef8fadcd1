package dev.headroom.notifications;

import java.util.List;
import java.util.Set;

/**
 * Something that holds of an app now, and that its team should hear of once.
 *
 * @param key names it among the app's events of its type, and is the same at every look
 * @param formerKeys it is no news either if it was told under one of these
 * @param text its cause, in whole sentences. Like the title, it holds names from devices
 * @param page its address among the app's pages, as in {@code leaks/5c1f}
 */
record Event(String key, List<String> formerKeys, String title, String text, String page) {
    boolean isNews(Set<String> told) {
        return !told.contains(key) && formerKeys.stream().noneMatch(told::contains);
    }
}
