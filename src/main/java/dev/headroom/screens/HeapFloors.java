package dev.headroom.screens;

import static java.util.Objects.requireNonNull;

import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.LongSessions;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.rollup.Rollups;
import dev.headroom.store.EventReader;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The {@code heap-floor} report: whether the floor rises with a session's age, whatever the screen. */
@Component
public class HeapFloors {
    private static final int SESSIONS_SEARCHED = 20_000;
    private static final int SESSIONS_PER_CLASS = 200;

    /** A floor that would take longer to climb the whole limit is harmless. */
    private static final double SLOWEST_MINUTES = 12 * 60;

    private record Judged(String id, long limitBytes, SessionFloor.Trend trend) {
        double limitsPerMinute() {
            return trend.bytesPerMinute() / limitBytes;
        }
    }

    private final Rollups rollups;
    private final OomRates rates;
    private final Sessions sessions;
    private final EventReader events;
    private final TransactionTemplate transaction;
    private final Clock clock;

    HeapFloors(
            Rollups rollups,
            OomRates rates,
            Sessions sessions,
            EventReader events,
            TransactionTemplate transaction,
            Clock clock) {
        this.rollups = rollups;
        this.rates = rates;
        this.sessions = sessions;
        this.events = events;
        this.transaction = transaction;
        this.clock = clock;
    }

    /** Sessions without a known limit are left out. */
    public List<Group<HeapFloor>> byDeviceClass(Query query) {
        List<StoredSession> sample = sessions.findAll(LongSessions.newest(
                rollups.sessionRows(lastDays(query)),
                Duration.ofMinutes(SessionFloor.MIN_MINUTES),
                SESSIONS_PER_CLASS,
                clock.instant()));
        Map<UUID, SessionFloor> floors = new HashMap<>();
        sample.forEach(stored ->
                floors.put(stored.key(), new SessionFloor(stored.session().startedAt())));
        transaction.executeWithoutResult(status -> events.forEachBatchOfLevels(
                sample, (key, batch) -> requireNonNull(floors.get(key)).add(batch)));

        Map<String, List<Judged>> byClass = new TreeMap<>(Comparator.comparing(GroupKey::sortText));
        for (StoredSession stored : sample) {
            SessionFloor.Trend trend = requireNonNull(floors.get(stored.key())).trend();
            Long limit = stored.session().growthLimitBytes();
            if (trend != null && limit != null) {
                byClass.computeIfAbsent(stored.session().deviceClass(), added -> new ArrayList<>())
                        .add(new Judged(stored.session().id(), limit, trend));
            }
        }
        return byClass.entrySet().stream()
                .map(own -> new Group<>(
                        new GroupKey(null, List.of(Dimension.DEVICE_CLASS), List.of(own.getKey())),
                        figures(own.getValue())))
                .toList();
    }

    /** Enough of the window for a sample. Where all sessions are short, the search would otherwise read every one. */
    private Query lastDays(Query query) {
        List<Group<OomRate>> days = rates.rates(query.groupedBy().every(ChronoUnit.DAYS));
        long searched = 0;
        for (int i = days.size() - 1; i > 0; i--) {
            searched += days.get(i).figures().sessions();
            if (searched >= SESSIONS_SEARCHED) {
                return query.during(new Window(
                        requireNonNull(days.get(i).key().at()), query.window().to()));
            }
        }
        return query;
    }

    private static HeapFloor figures(List<Judged> judged) {
        List<Judged> rising = judged.stream()
                .filter(session -> session.limitsPerMinute() >= 1 / SLOWEST_MINUTES)
                .sorted(Comparator.comparingDouble(Judged::limitsPerMinute).thenComparing(Judged::id))
                .toList();
        int falling = (int) judged.stream()
                .filter(session -> session.limitsPerMinute() <= -1 / SLOWEST_MINUTES)
                .count();
        if (rising.isEmpty()) {
            return new HeapFloor(judged.size(), 0, falling, null, null, null);
        }
        Judged typical = rising.get(rising.size() / 2);
        double slope = typical.trend().bytesPerMinute();
        // Over a few minutes, garbage can pass for a slope. It can't pass for the largest gain.
        Judged clearest = Collections.max(
                rising, Comparator.comparingDouble(session -> session.trend().gainBytes()));
        return new HeapFloor(
                judged.size(),
                rising.size(),
                falling,
                slope,
                Math.max(0, typical.limitBytes() - typical.trend().startBytes()) / slope,
                clearest.id());
    }
}
