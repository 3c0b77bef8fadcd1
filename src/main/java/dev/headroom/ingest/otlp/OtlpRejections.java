package dev.headroom.ingest.otlp;

import dev.headroom.apps.App;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.IngestMeters;
import dev.headroom.ingest.Rejection;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The records of a request that were rejected alone: how many, and the first few causes. */
final class OtlpRejections {
    private static final int MAX_REASONS = 5;

    private final Map<Rejection.Kind, Integer> counts = new EnumMap<>(Rejection.Kind.class);
    private final Map<Rejection.Kind, String> firstReasons = new EnumMap<>(Rejection.Kind.class);
    private final Set<String> reasons = new LinkedHashSet<>();

    void add(BadEvent bad) {
        Rejection rejection = bad.at("");
        counts.merge(rejection.kind(), 1, Integer::sum);
        firstReasons.putIfAbsent(rejection.kind(), rejection.reason());
        warn(bad);
    }

    /** Tells of a fault that cost no record. OTLP's partial success allows a message without a count. */
    void warn(BadEvent bad) {
        if (reasons.size() < MAX_REASONS) {
            reasons.add(bad.getMessage());
        }
    }

    int count() {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    String message() {
        return String.join(" ", reasons);
    }

    void countIn(IngestMeters meters, App app) {
        counts.forEach((kind, count) -> meters.rejected(app, kind, "OTLP: " + firstReasons.get(kind), count));
    }
}
