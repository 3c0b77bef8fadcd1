package dev.headroom.testing;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Builds the JSON of a batch. By default its session is a 256M one that started an hour ago. */
public final class TestBatch {
    public static final long MIB = 1 << 20;

    private final Map<String, Object> json = new LinkedHashMap<>();
    private final Map<String, Map<String, Object>> parts = new HashMap<>();
    private final Map<String, List<Object>> events = new HashMap<>();
    private long startedAt;

    public TestBatch() {
        this(UUID.randomUUID().toString());
    }

    public TestBatch(String sessionId) {
        set("batchId", UUID.randomUUID().toString())
                .set("session.id", sessionId)
                .version("1.0")
                .limitMib(256);
        startedAt(System.currentTimeMillis() - 3_600_000);
    }

    /** Sets a field such as {@code sentAt} or {@code device.model}. */
    public TestBatch set(String path, Object value) {
        String[] names = path.split("\\.", -1);
        if (names.length == 1) {
            json.put(path, value);
        } else {
            parts.computeIfAbsent(names[0], added -> new LinkedHashMap<>()).put(names[1], value);
            json.put(names[0], parts.get(names[0]));
        }
        return this;
    }

    public TestBatch version(String version) {
        return set("app.version", version);
    }

    public TestBatch limitMib(long limit) {
        return set("session.growthLimitBytes", limit * MIB);
    }

    public TestBatch startedAt(long time) {
        startedAt = time;
        return set("session.startedAt", time);
    }

    /** Adds an event from names and values. Without an {@code at}, it comes just after the session's start. */
    public TestBatch event(String list, Object... fields) {
        Map<String, Object> event = new LinkedHashMap<>();
        event.put("at", startedAt + 1 + events.getOrDefault(list, List.of()).size());
        for (int i = 0; i < fields.length; i += 2) {
            event.put((String) fields[i], fields[i + 1]);
        }
        events.computeIfAbsent(list, added -> new ArrayList<>()).add(event);
        json.put(list, events.get(list));
        return this;
    }

    public TestBatch snapshotMib(long used) {
        return event("heapSnapshots", "usedBytes", used * MIB);
    }

    public TestBatch oom() {
        return event("ooms", "message", "Java heap space");
    }

    /** Killed in the foreground for low memory. */
    public TestBatch killed() {
        return event("exits", "reason", 3, "importance", 100);
    }

    public TestBatch leak(String text) {
        return event("leakReports", "text", text);
    }

    @JsonValue
    public Map<String, Object> json() {
        return json;
    }
}
