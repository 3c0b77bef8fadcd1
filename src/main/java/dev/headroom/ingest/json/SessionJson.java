package dev.headroom.ingest.json;

import static dev.headroom.ingest.BadEvent.required;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.http.Text;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.Rejection;
import dev.headroom.ingest.SharedFields;
import dev.headroom.telemetry.Attributes;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers a session's attributes from a batch's {@code app}, {@code device} and {@code session} objects. */
final class SessionJson {
    private static final String GROWTH_LIMIT = "session.growthLimitBytes";

    private final Map<String, String> attributes = new LinkedHashMap<>();
    private final Consumer<Rejection> rejections;
    private @Nullable String version;
    private @Nullable String build;
    private @Nullable String process;
    private @Nullable String environment;
    private @Nullable String installId;
    private @Nullable String manufacturer;
    private @Nullable String model;
    private @Nullable Long apiLevel;
    private @Nullable Long ramBytes;
    private @Nullable Boolean reportsLowMemoryKills;
    private @Nullable String id;
    private @Nullable Long startedAt;
    private @Nullable Long growthLimit;
    private @Nullable Boolean largeHeap;

    SessionJson(Consumer<Rejection> rejections) {
        this.rejections = rejections;
    }

    void readApp(JsonFields in) {
        switch (in.field()) {
            case "version" -> version = in.name();
            case "build" -> build = in.name();
            case "process" -> process = in.name();
            case "environment" -> environment = in.name();
            default -> in.skip();
        }
    }

    void readDevice(JsonFields in) {
        switch (in.field()) {
            case "installId" -> installId = in.name();
            case "manufacturer" -> manufacturer = in.name();
            case "model" -> model = in.name();
            case "apiLevel" -> apiLevel = in.amount(1_000_000);
            case "reportsLowMemoryKills" -> reportsLowMemoryKills = in.flag();
            case "ramBytes" -> ramBytes = in.amount();
            default -> in.skip();
        }
    }

    void readSession(JsonFields in) {
        switch (in.field()) {
            case "id" -> id = in.name();
            case "startedAt" -> startedAt = in.time();
            case "growthLimitBytes" -> growthLimit = in.amount();
            case "attributes" -> readAttributes(in);
            case "largeHeap" -> largeHeap = in.flag();
            default -> in.skip();
        }
    }

    /** A bad attribute is rejected alone. Refusing its batch would lose every batch of the session, its death too. */
    private void readAttributes(JsonFields in) {
        if (!in.isObject("attributes")) {
            return;
        }
        int depth = in.depth();
        while (in.nextField()) {
            try {
                SharedFields.addAttribute(attributes, in.field(), in.clipped(Attributes.MAX_VALUE_LENGTH + 1));
            } catch (BadEvent e) {
                rejections.accept(e.at("session.attributes." + Text.name(in.field())));
                in.leave(depth);
            }
        }
    }

    Session session() {
        return new Session(
                required(id, "session.id"),
                required(startedAt, "session.startedAt"),
                Origin.SDK,
                required(version, "app.version"),
                build,
                requireNonNullElse(process, Session.DEFAULT_PROCESS),
                requireNonNullElse(environment, Session.DEFAULT_ENVIRONMENT),
                SharedFields.growthLimit(GROWTH_LIMIT, required(growthLimit, GROWTH_LIMIT)),
                largeHeap,
                new Device(
                        installId,
                        manufacturer,
                        model,
                        apiLevel == null ? null : apiLevel.intValue(),
                        ramBytes,
                        reportsLowMemoryKills),
                attributes);
    }
}
