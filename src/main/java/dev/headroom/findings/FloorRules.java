package dev.headroom.findings;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Rows;
import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.query.Window;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.reports.Words;
import dev.headroom.store.EventReader;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** A heap whose floor rises with the session's age, judged from the raw snapshots of a sample. */
@Component
class FloorRules implements Rules {
    private static final int SESSIONS_SEARCHED = 20_000;
    private static final int SESSIONS_SCANNED = 5000;
    private static final int SESSIONS_PER_CLASS = 200;
    private static final int MIN_JUDGED = 20;
    private static final double MIN_SHARE = 0.1;
    private static final double CHANCE = 0.001;

    /** A floor that would take longer to climb the whole limit is harmless. */
    private static final double SLOWEST_MINUTES = 12 * 60;

    private static final double URGENT_MINUTES = 60;

    private record Judged(String id, Floor.Trend trend) {}

    private final JdbcClient jdbc;
    private final OomRates rates;
    private final EventReader events;
    private final TransactionTemplate transaction;
    private final Clock clock;

    FloorRules(JdbcClient jdbc, OomRates rates, EventReader events, TransactionTemplate transaction, Clock clock) {
        this.jdbc = jdbc;
        this.rates = rates;
        this.events = events;
        this.transaction = transaction;
        this.clock = clock;
    }

    @Override
    public List<Finding> find(Query query, List<Scope> classes) {
        List<StoredSession> sample = sample(lastDays(query));
        Map<UUID, Floor> floors = new HashMap<>();
        sample.forEach(
                stored -> floors.put(stored.key(), new Floor(stored.session().startedAt())));
        transaction.executeWithoutResult(status -> events.forEachBatch(
                sample, (key, batch) -> requireNonNull(floors.get(key)).add(batch)));
        Map<String, List<Judged>> judged = new HashMap<>();
        for (StoredSession stored : sample) {
            Floor.Trend trend = requireNonNull(floors.get(stored.key())).trend();
            if (trend != null) {
                judged.computeIfAbsent(stored.session().deviceClass(), added -> new ArrayList<>())
                        .add(new Judged(stored.session().id(), trend));
            }
        }
        return classes.stream()
                .flatMap(scope -> rising(scope, judged.getOrDefault(scope.deviceClass(), List.of())).stream())
                .toList();
    }

    /** Enough of the window for a sample. Where all sessions are short, the search would otherwise read every one. */
    private Query lastDays(Query query) {
        Window window = query.window();
        List<Group<OomRate>> days = rates.rates(query.groupedBy().every(ChronoUnit.DAYS));
        long sessions = 0;
        for (int i = days.size() - 1; i > 0; i--) {
            sessions += days.get(i).figures().sessions();
            if (sessions >= SESSIONS_SEARCHED) {
                return query.during(new Window(requireNonNull(days.get(i).key().at()), window.to()));
            }
        }
        return query;
    }

    /** The newest sessions that reported for long enough. In a busy app the very newest are all short, so they come last. */
    private List<StoredSession> sample(Query query) {
        var sql = new SessionSql(jdbc, query).joiningRates();
        String newest = """
                (select s.key, s.device_class, s.started_at from sessions s
                 where %s and s.started_at %s :hourAgo and s.peak_bytes is not null
                   and s.last_received_at >= s.started_at + interval '%d min'
                 order by s.started_at desc limit %d)""";
        String where = sql.where("s.started_at");
        List<UUID> keys = sql.statement("""
                select key from (
                    select key, row_number() over (partition by device_class order by started_at >= :hourAgo, started_at desc) as place
                    from (%s union all %s) scanned) ranked
                where place <= %d""".formatted(
                                newest.formatted(where, "<", Floor.MIN_MINUTES, SESSIONS_SCANNED),
                                newest.formatted(where, ">=", Floor.MIN_MINUTES, SESSIONS_PER_CLASS),
                                SESSIONS_PER_CLASS))
                .param("hourAgo", Rows.timestamp(clock.instant().minus(1, ChronoUnit.HOURS)))
                .query((row, i) -> row.getObject(1, UUID.class))
                .list();
        return jdbc.sql("select * from sessions where key = any(:keys)")
                .param("keys", keys.toArray(UUID[]::new))
                .query((row, i) -> Sessions.fromRow(row))
                .list();
    }

    private static Optional<Finding> rising(Scope scope, List<Judged> judged) {
        Long limit = scope.limitBytes();
        if (limit == null || judged.size() < MIN_JUDGED) {
            return Optional.empty();
        }
        double least = limit / SLOWEST_MINUTES;
        List<Judged> rising = judged.stream()
                .filter(session -> session.trend().bytesPerMinute() >= least)
                .sorted(Comparator.comparingDouble(session -> session.trend().bytesPerMinute()))
                .toList();
        int falling = (int) judged.stream()
                .filter(session -> session.trend().bytesPerMinute() <= -least)
                .count();
        double share = (double) rising.size() / judged.size();
        // A heap that only wanders falls as often as it rises.
        if (share < MIN_SHARE
                || BinomialDistribution.of(rising.size() + falling, 0.5).cumulativeProbability(falling) > CHANCE) {
            return Optional.empty();
        }
        Judged typical = rising.get(rising.size() / 2);
        // Over a few minutes, garbage can pass for a slope. It can't pass for the largest gain.
        Judged clearest = Collections.max(
                rising, Comparator.comparingDouble(session -> session.trend().gainBytes()));
        double slope = typical.trend().bytesPerMinute();
        double minutes = Math.max(0, limit - typical.trend().startBytes()) / slope;
        return Optional.of(
                scope.finding(
                                "rising_floor",
                                minutes <= URGENT_MINUTES ? Severity.HIGH : Severity.MEDIUM,
                                "The heap's floor rises with session age: a leak is likely")
                        .concerns(Math.round(share * scope.sessions()))
                        .summary(
                                "It rises steadily in %,d of %,d sampled sessions that ran ten minutes or more. The median one gains %s a minute, and would reach the limit after %,.0f minutes of running.",
                                rising.size(), judged.size(), Words.mib(slope), minutes)
                        .evidence("sampledSessions", judged.size())
                        .evidence("risingSessions", rising.size())
                        .evidence("fallingSessions", falling)
                        .evidence("slopeBytesPerMinute", slope)
                        .evidence("minutesToLimit", minutes)
                        .link(scope.session(clearest.id()))
                        .remedy(
                                "Repeat the linked session's screens with LeakCanary on. If it finds nothing, compare an early and a late heap dump: a list or cache without a bound leaks too."));
    }
}
