package dev.headroom.ingest.otlp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.SharedFields;
import dev.headroom.query.Dimension;
import dev.headroom.telemetry.Attributes;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Origin;
import dev.headroom.telemetry.Session;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a resource's attributes say of the sessions of its records. */
final class OtlpResource {
    private static final String SESSION_ID = "session.id";
    private static final String GROWTH_LIMIT = "headroom.growth_limit_bytes";

    private final OtlpAttributes in;
    private @Nullable Session shared;
    private @Nullable BadEvent fault;
    private @Nullable Map<String, String> ownAttributes;

    OtlpResource(OtlpAttributes attributes) {
        in = attributes;
    }

    @Nullable
    String sessionId(OtlpRecord record) {
        String own = record.attributes().id(SESSION_ID);
        return own != null ? own : in.id(SESSION_ID);
    }

    /** A bad attribute rejects each of the resource's records alike, so it can't tilt a rate. */
    Session session(String id, long startedAt) {
        if (shared == null && fault == null) {
            try {
                shared = read();
            } catch (BadEvent e) {
                fault = e;
            }
        }
        if (shared == null) {
            throw requireNonNull(fault);
        }
        return shared.with(id, startedAt, Map.of());
    }

    /** The app's own attributes, of the resource and of a record. A bad one is rejected alone. */
    Map<String, String> attributes(OtlpRecord record, Consumer<BadEvent> rejections) {
        if (ownAttributes == null) {
            ownAttributes = in.sessionAttributes(rejections);
        }
        return Attributes.merge(ownAttributes, record.attributes().sessionAttributes(rejections));
    }

    private Session read() {
        // An OOM's message can name the limit too. But its class would then gain deaths and no healthy sessions.
        Long limit = in.amount(GROWTH_LIMIT);
        Long apiLevel = in.number("android.os.api_level", 1_000_000);
        return new Session(
                "",
                0,
                Origin.OTLP,
                requireNonNullElse(in.name("service.version"), Dimension.UNKNOWN),
                in.name("headroom.build"),
                requireNonNullElse(in.name("headroom.process"), Session.DEFAULT_PROCESS),
                requireNonNullElse(
                        in.name("deployment.environment.name", "deployment.environment"), Session.DEFAULT_ENVIRONMENT),
                limit == null ? null : SharedFields.growthLimit(GROWTH_LIMIT, limit),
                in.flag("headroom.large_heap"),
                new Device(
                        in.name("app.installation.id"),
                        in.name("device.manufacturer"),
                        in.name("device.model.identifier"),
                        apiLevel == null ? null : apiLevel.intValue(),
                        in.amount("headroom.ram_bytes"),
                        in.flag("headroom.reports_low_memory_kills")),
                Map.of());
    }
}
