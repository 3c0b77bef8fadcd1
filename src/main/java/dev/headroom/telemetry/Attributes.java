package dev.headroom.telemetry;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The rules for a session's attributes: the app's own labels, such as its flags and the arms of its experiments. */
public final class Attributes {
    public static final int MAX_COUNT = 16;
    public static final int MAX_VALUE_LENGTH = 64;

    /** A key becomes part of a parameter's name and of SQL, so it holds nothing that either would have to escape. */
    public static final Pattern KEY = Pattern.compile("[A-Za-z0-9_.-]{1,40}");

    public static final String KEY_RULE = "1 to 40 letters, digits, '_', '.' or '-'";

    private Attributes() {}

    /** The earlier attributes, and as many new keys as there is room for. A key keeps its first value. */
    public static Map<String, String> merge(Map<String, String> earlier, Map<String, String> later) {
        if (earlier.keySet().containsAll(later.keySet())) {
            return earlier;
        }
        Map<String, String> all = new TreeMap<>(earlier);
        later.forEach((key, value) -> {
            if (all.size() < MAX_COUNT) {
                all.putIfAbsent(key, value);
            }
        });
        return all;
    }
}
