package dev.headroom.ingest;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.discards.Discard;
import dev.headroom.discards.Discards;
import dev.headroom.http.Refusal;
import dev.headroom.http.Reply;
import dev.headroom.telemetry.Events;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Each event that reaches a door is stored, duplicate or rejected, unless its whole request is refused. */
@Component
public class IngestMeters {
    private final MeterRegistry registry;
    private final Discards discards;
    private final Counter stored;
    private final Counter duplicate;
    private final Map<Rejection.Kind, Counter> rejected = new EnumMap<>(Rejection.Kind.class);
    private final Map<Integer, Counter> requests = new ConcurrentHashMap<>();

    IngestMeters(MeterRegistry registry, Discards discards) {
        this.registry = registry;
        this.discards = discards;
        stored = Counter.builder("headroom.events.stored")
                .description("Events committed")
                .register(registry);
        duplicate = Counter.builder("headroom.events.duplicate")
                .description("Events in batches that were already stored")
                .register(registry);
        for (Rejection.Kind kind : Rejection.Kind.values()) {
            rejected.put(
                    kind,
                    Counter.builder("headroom.events.rejected")
                            .description("Events rejected alone")
                            .tag("reason", kind.name().toLowerCase(Locale.ROOT))
                            .register(registry));
        }
        // A series that starts at zero lets an alert see its first failure.
        for (int status : new int[] {200, 400, 401, 403, 413, 415, 429, 500, 503}) {
            requests.put(status, requestCounter(status));
        }
    }

    void committed(Events events, boolean isNew) {
        (isNew ? stored : duplicate).increment(events.size());
    }

    public void rejected(App app, Rejection.Kind kind, String reason, int events) {
        requireNonNull(rejected.get(kind)).increment(events);
        discards.note(app, Discard.Kind.REJECTED, reason, events);
    }

    public void ignored(App app, String what, int times) {
        discards.note(app, Discard.Kind.IGNORED, what, times);
    }

    /** A request without a valid key has no app. */
    void refused(@Nullable App app, Refusal refusal) {
        if (app != null) {
            discards.refused(app, refusal);
        }
    }

    Reply answered(Reply reply) {
        requests.computeIfAbsent(reply.status(), this::requestCounter).increment();
        return reply;
    }

    private Counter requestCounter(int status) {
        return Counter.builder("headroom.ingest.requests")
                .description("Posts of telemetry, by their answer")
                .tag("status", String.valueOf(status))
                .register(registry);
    }
}
