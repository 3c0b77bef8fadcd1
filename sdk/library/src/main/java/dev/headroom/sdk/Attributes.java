package dev.headroom.sdk;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The app's own facts about a session, within the server's limits. A key is never changed or removed. */
final class Attributes {
    static final int MAX_KEYS = 16;
    static final int MAX_VALUE_CHARS = 64;

    private static final Pattern KEY = Pattern.compile("[A-Za-z0-9_.-]{1,40}");

    private final Map<String, String> values = new LinkedHashMap<>();

    /** Returns whether the key is new. What the server would not take is left out with a warning. */
    synchronized boolean add(String key, String value) {
        String problem;
        if (key == null || !KEY.matcher(key).matches()) {
            problem = "a key is 1 to 40 of the characters A-Z a-z 0-9 _ . -";
        } else if (value == null || value.trim().isEmpty() || value.length() > MAX_VALUE_CHARS) {
            problem = "a value has 1 to 64 characters, and is not blank";
        } else if (value.equals(values.get(key))) {
            return false;
        } else if (values.containsKey(key)) {
            problem = "a key keeps its first value";
        } else if (values.size() == MAX_KEYS) {
            problem = "a session has at most 16 keys";
        } else {
            values.put(key, value);
            return true;
        }
        Log.warn("The attribute " + key + " is ignored: " + problem);
        return false;
    }

    /** Since keys are only ever added, this also tells whether anything has changed. */
    synchronized int count() {
        return values.size();
    }

    synchronized void addTo(Line session) {
        if (!values.isEmpty()) {
            session.beginObject("attributes");
            for (Map.Entry<String, String> attribute : values.entrySet()) {
                session.name(attribute.getKey(), attribute.getValue());
            }
            session.endObject();
        }
    }
}
