package dev.headroom.leaks;

import dev.headroom.telemetry.LeakTrace;
import dev.headroom.texts.SharedText;
import tools.jackson.databind.json.JsonMapper;

/**
 * A trace as it is stored. The JSON has the names of {@link LeakTrace}'s components, so renaming one takes a migration.
 */
final class TraceJson {
    private TraceJson() {}

    static SharedText path(int app, LeakTrace trace) {
        return SharedText.of(SharedText.Kind.LEAK_PATH, app, JsonMapper.shared().writeValueAsString(trace.barePath()));
    }

    static SharedText whole(int app, LeakTrace trace) {
        return SharedText.of(
                SharedText.Kind.LEAK_TRACE, app, JsonMapper.shared().writeValueAsString(trace));
    }

    static LeakTrace read(String json) {
        return JsonMapper.shared().readValue(json, LeakTrace.class);
    }
}
