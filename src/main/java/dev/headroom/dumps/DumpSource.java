package dev.headroom.dumps;

import dev.headroom.http.Refusal;
import dev.headroom.query.Parameters;
import dev.headroom.telemetry.Session;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an upload's query string says of where its dump comes from. */
public record DumpSource(
        @Nullable String appVersion,
        @Nullable String build,
        @Nullable Long growthLimitBytes,
        @Nullable String sessionId,
        @Nullable String trigger) {
    private static final List<String> TRIGGERS = List.of("oom", "limiter", "pressure", "manual");

    static DumpSource read(Parameters parameters) {
        var source = new DumpSource(
                parameters.name("appVersion"),
                parameters.name("build"),
                parameters.growthLimit(),
                parameters.name("sessionId"),
                trigger(parameters));
        parameters.end();
        return source;
    }

    /** An app always knows both. A person who was handed a file may not. */
    DumpSource complete() {
        if (appVersion == null || growthLimitBytes == null) {
            throw Refusal.badRequest(
                    "appVersion and growthLimitBytes are required, as in ?appVersion=8.4.1&growthLimitBytes=268435456.");
        }
        return this;
    }

    /** With the gaps filled from its session. */
    DumpSource or(Session session) {
        return or(
                new DumpSource(session.appVersion(), session.build(), session.growthLimitBytes(), session.id(), null));
    }

    DumpSource or(DumpSource other) {
        return new DumpSource(
                appVersion == null ? other.appVersion : appVersion,
                build == null ? other.build : build,
                growthLimitBytes == null ? other.growthLimitBytes : growthLimitBytes,
                sessionId == null ? other.sessionId : sessionId,
                trigger == null ? other.trigger : trigger);
    }

    /** The parameters to which this gives another value. */
    List<String> conflictsWith(DumpSource other) {
        DumpSource mine = or(other);
        Map<String, Boolean> agrees = Map.of(
                "appVersion", Objects.equals(mine.appVersion, other.appVersion),
                "build", Objects.equals(mine.build, other.build),
                "growthLimitBytes", Objects.equals(mine.growthLimitBytes, other.growthLimitBytes),
                "sessionId", Objects.equals(mine.sessionId, other.sessionId),
                "trigger", Objects.equals(mine.trigger, other.trigger));
        return agrees.keySet().stream()
                .filter(name -> !agrees.getOrDefault(name, true))
                .sorted()
                .toList();
    }

    private static @Nullable String trigger(Parameters parameters) {
        String text = parameters.name("trigger");
        if (text != null && !TRIGGERS.contains(text)) {
            throw Refusal.badRequest("trigger takes one of " + String.join(", ", TRIGGERS) + ", not '" + text + "'.");
        }
        return text;
    }
}
