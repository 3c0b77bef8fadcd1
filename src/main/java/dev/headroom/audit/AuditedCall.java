package dev.headroom.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.apps.Caller;
import dev.headroom.http.Text;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;

/**
 * What the log may know of a call that is under way. It takes only the values that it knows to be harmless, so a new
 * secret stays out of it though nobody thought of the log.
 */
final class AuditedCall {
    /** The fields of a request's body whose values are kept. */
    private static final Set<String> HARMLESS = Set.of(
            "id",
            "name",
            "role",
            "status",
            "fixedIn",
            "format",
            "enabled",
            "sampleRate",
            "heapGraphs",
            "batchesPerSecond",
            "rawFrom",
            "rollupsFrom");

    /** The query parameters that are kept. They say what an upload is for. */
    private static final Set<String> PARAMETERS = Set.of("appVersion", "build", "replace");

    /** What is kept of an answer: the id of what was made, and how much was deleted. */
    private static final List<String> RESULTS = List.of("id", "sessions", "heapDumps");

    /** Stands for any other value, such as a webhook's address or a note. */
    private static final String WITHHELD = "…";

    /** Deleting an install promises that its id is gone, so a path keeps the placeholder. */
    private static final String INSTALL_ID = "installId";

    private final UUID id = UUID.randomUUID();
    private final Caller caller;
    private final String method;
    private final String pattern;
    private final Map<?, ?> variables;
    private final Map<String, String> details = new ConcurrentHashMap<>();

    AuditedCall(Caller caller, HttpServletRequest request) {
        this.caller = caller;
        method = request.getMethod();
        pattern = (String) request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
        variables = (Map<?, ?>) request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
        request.getParameterMap().forEach((name, values) -> {
            if (PARAMETERS.contains(name)) {
                details.put(name, Text.clippedName(values[0]));
            }
        });
    }

    UUID id() {
        return id;
    }

    void sawRequest(JsonNode body) {
        for (Map.Entry<String, JsonNode> field : body.properties()) {
            JsonNode value = field.getValue();
            if (!value.isNull()) {
                boolean kept = HARMLESS.contains(field.getKey()) && value.isValueNode();
                details.put(Text.clippedName(field.getKey()), kept ? Text.clippedName(value.asString()) : WITHHELD);
            }
        }
    }

    void sawAnswer(JsonNode body) {
        for (String name : RESULTS) {
            if (body.path(name).isString() || body.path(name).isNumber()) {
                details.put(name, Text.clippedName(body.path(name).asString()));
            }
        }
    }

    AuditEntry entry(Instant at, @Nullable Integer status) {
        return new AuditEntry(id, at, caller.id(), caller.label(), app(), method, path(), details, status);
    }

    private @Nullable String app() {
        // A new app is named in the body.
        Object app = pattern.equals("/api/v1/apps") ? details.get("id") : variables.get("app");
        return app == null ? null : Text.clippedName(app.toString());
    }

    private String path() {
        String path = pattern;
        for (Map.Entry<?, ?> variable : variables.entrySet()) {
            if (!variable.getKey().equals(INSTALL_ID)) {
                String value = UriUtils.encodePathSegment(
                        Text.clippedName(variable.getValue().toString()), UTF_8);
                path = path.replace("{" + variable.getKey() + "}", value);
            }
        }
        return path;
    }
}
