package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.store.Outcome;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Device;
import dev.headroom.telemetry.OomKind;
import dev.headroom.telemetry.Session;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A session's attributes and how it went.
 *
 * @param oomKind of its first fatal OOM
 * @param counted whether it joins rates
 */
public record SessionFacts(
        String id,
        Instant startedAt,
        Instant lastReceivedAt,
        String origin,
        String appVersion,
        String process,
        String environment,
        String deviceClass,
        @Nullable Long growthLimitBytes,
        @Nullable Boolean largeHeap,
        @JsonUnwrapped Device device,
        boolean foreground,
        @Nullable Long peakBytes,
        @Nullable Double peakUtilization,
        @Nullable OomKind oomKind,
        boolean killed,
        boolean counted) {

    public static SessionFacts of(StoredSession stored) {
        Session session = stored.session();
        Outcome outcome = stored.outcome();
        Long limit = session.growthLimitBytes();
        Long peak = outcome.peakBytes();
        return new SessionFacts(
                session.id(),
                Instant.ofEpochMilli(session.startedAt()),
                Instant.ofEpochMilli(stored.lastReceivedAt()),
                session.origin().toString(),
                session.appVersion(),
                session.process(),
                session.environment(),
                session.deviceClass(),
                limit,
                session.largeHeap(),
                session.device(),
                outcome.foreground(),
                peak,
                peak == null || limit == null ? null : (double) peak / limit,
                outcome.oomKind(),
                outcome.killed(),
                stored.counted());
    }
}
