package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.store.Outcome;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.Ending;
import dev.headroom.telemetry.OomKind;
import dev.headroom.telemetry.Session;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A session's attributes and how it went.
 *
 * @param oomKind with {@code oomAt}, of its first fatal OOM
 * @param counted whether it joins rates
 */
public record SessionFacts(
        String id,
        Instant startedAt,
        Instant lastReceivedAt,
        String origin,
        String appVersion,
        @Nullable String build,
        String process,
        String environment,
        String deviceClass,
        @Nullable Long growthLimitBytes,
        @Nullable Boolean largeHeap,
        @JsonUnwrapped Device device,
        Map<String, String> attributes,
        boolean foreground,
        @Nullable Long peakBytes,
        @Nullable Double peakUtilization,
        @Nullable Long anonPeakBytes,
        @Nullable OomKind oomKind,
        @Nullable Instant oomAt,
        boolean killed,
        @Nullable Ending ending,
        boolean counted) {

    public static SessionFacts of(StoredSession stored) {
        Session session = stored.session();
        Outcome outcome = stored.outcome();
        Long limit = session.growthLimitBytes();
        Long peak = outcome.peakBytes();
        Long oomAt = outcome.oomAt();
        return new SessionFacts(
                session.id(),
                Instant.ofEpochMilli(session.startedAt()),
                Instant.ofEpochMilli(stored.lastReceivedAt()),
                session.origin().toString(),
                session.appVersion(),
                session.build(),
                session.process(),
                session.environment(),
                session.deviceClass(),
                limit,
                session.largeHeap(),
                session.device(),
                session.attributes(),
                outcome.foreground(),
                peak,
                peak == null || limit == null ? null : (double) peak / limit,
                outcome.anonPeakBytes(),
                outcome.oomKind(),
                oomAt == null ? null : Instant.ofEpochMilli(oomAt),
                outcome.killed(),
                outcome.ending(),
                stored.counted());
    }
}
