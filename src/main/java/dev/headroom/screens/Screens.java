package dev.headroom.screens;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Cutoffs;
import dev.headroom.database.Part;
import dev.headroom.http.Refusal;
import dev.headroom.ooms.FatalOoms;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SampledSessions;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.SessionCounts;
import dev.headroom.store.EventReader;
import dev.headroom.store.StoredSession;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The {@code screens} report.
 *
 * <p>What a visit keeps shows only in a session's readings as a whole, and those arrive in any order, over hours. No
 * commit can roll that up without reading the session's past. So the report reads a sample of whole sessions when it is
 * asked, which costs ingest nothing, and takes no longer for a large fleet than for a small one.
 */
@Component
public class Screens {
    // The groups share these.
    private static final int SESSIONS = 1500;
    private static final int DEATHS = 300;

    /** Where sessions are long, fewer of them hold this many readings, and as many visits. */
    private static final int READINGS = 100_000;

    private static final int FEWEST_SESSIONS = 200;

    /** A rare group is sampled from no more than this many of the window's sessions. */
    private static final int SESSIONS_SEARCHED = 100_000;

    private static final int MAX_GROUPS = 10;
    private static final int READ_AT_ONCE = 250;

    /**
     * The screens of all groups, worst first.
     *
     * @param from no earlier than raw retention
     * @param groupsLeftOut those with the fewest sessions, where there are too many to sample
     */
    public record Ranking(
            Instant from,
            Instant to,
            List<Group<ScreenSample>> samples,
            int groupsLeftOut,
            List<Group<Screen>> screens) {}

    private final OomRates rates;
    private final Rollups rollups;
    private final EventReader events;
    private final FatalOoms fatalOoms;
    private final Cutoffs cutoffs;
    private final TransactionTemplate transaction;

    Screens(
            OomRates rates,
            Rollups rollups,
            EventReader events,
            FatalOoms fatalOoms,
            Cutoffs cutoffs,
            TransactionTemplate transaction) {
        this.rates = rates;
        this.rollups = rollups;
        this.events = events;
        this.fatalOoms = fatalOoms;
        this.cutoffs = cutoffs;
        this.transaction = transaction;
    }

    public Ranking ranking(Query asked) {
        if (asked.interval() != null) {
            throw Refusal.badRequest("Screens are ranked over the whole window. Leave out interval.");
        }
        Query query = asked.during(asked.window().since(cutoffs.rawStart()));
        List<Group<OomRate>> all = rates.rates(query);
        List<Group<OomRate>> groups = busiest(all);
        Drawn drawn = draw(query, groups);
        Map<UUID, List<Visit>> visits = visits(Stream.of(drawn.sessions(), drawn.dead())
                .flatMap(byGroup -> byGroup.values().stream())
                .flatMap(List::stream)
                .toList());

        List<Group<ScreenSample>> samples = new ArrayList<>();
        List<Group<Screen>> screens = new ArrayList<>();
        for (Group<OomRate> group : groups) {
            List<List<Visit>> sessions = drawn.sessions().getOrDefault(group.key(), List.of()).stream()
                    .map(session -> requireNonNull(visits.get(session.key())))
                    .toList();
            List<ScreenRanking.Death> dead = deaths(drawn.dead().getOrDefault(group.key(), List.of()), visits);
            var sample = new ScreenSample(
                    group.figures().sessions(), sessions.size(), group.figures().deaths(), dead.size());
            samples.add(new Group<>(group.key(), sample));
            new ScreenRanking(sessions, dead)
                    .screens(sample)
                    .forEach(screen -> screens.add(new Group<>(group.key(), screen)));
        }
        screens.sort(Comparator.comparing(Group::figures, ScreenRanking.WORST_FIRST));
        return new Ranking(query.window().from(), query.window().to(), samples, all.size() - groups.size(), screens);
    }

    /** In their own order. */
    private static List<Group<OomRate>> busiest(List<Group<OomRate>> groups) {
        List<Group<OomRate>> busiest = groups.stream()
                .sorted(Comparator.comparingLong(group -> -group.figures().sessions()))
                .limit(MAX_GROUPS)
                .toList();
        return groups.stream().filter(busiest::contains).toList();
    }

    private record Drawn(Map<GroupKey, List<StoredSession>> sessions, Map<GroupKey, List<StoredSession>> dead) {}

    /** The app's whole traffic in a window, whatever a query's filters. */
    private record Traffic(long sessions, long readings) {}

    private Drawn draw(Query query, List<Group<OomRate>> groups) {
        Traffic traffic = traffic(query);
        double wanted = Math.max(
                FEWEST_SESSIONS, Math.min(SESSIONS, (double) READINGS * traffic.sessions() / traffic.readings()));
        double highestShare = Math.min(1, (double) SESSIONS_SEARCHED / traffic.sessions());
        Map<GroupKey, Double> ofSessions = new HashMap<>();
        Map<GroupKey, Double> ofDead = new HashMap<>();
        for (Group<OomRate> group : groups) {
            ofSessions.put(
                    group.key(),
                    Math.min(
                            highestShare,
                            wanted / groups.size() / group.figures().sessions()));
            if (group.figures().deaths() > 0) {
                ofDead.put(
                        group.key(),
                        Math.min(
                                1,
                                (double) DEATHS
                                        / groups.size()
                                        / group.figures().deaths()));
            }
        }
        return new Drawn(
                SampledSessions.ofAll(rollups.sessionRows(query), ofSessions),
                SampledSessions.ofDead(rollups.sessionRows(query), ofDead));
    }

    /** Never zero, since it is divided by. */
    private Traffic traffic(Query query) {
        return rollups
                .read(
                        Query.of(query.app(), query.window()),
                        List.of(Measure.SESSIONS, Measure.UTILIZATION),
                        (key, summary) -> new Traffic(
                                Math.max(1, summary.of(Measure.SESSIONS).count(SessionCounts.ALL)),
                                Math.max(1, summary.of(Measure.UTILIZATION).total())))
                .stream()
                .map(Group::figures)
                .findAny()
                .orElse(new Traffic(1, 1));
    }

    /** Sessions that arrived together are read together, so that each read touches a partition or two. */
    private Map<UUID, List<Visit>> visits(Collection<StoredSession> sessions) {
        Map<UUID, StoredSession> distinct = new HashMap<>();
        sessions.forEach(session -> distinct.put(session.key(), session));
        List<StoredSession> byArrival = distinct.values().stream()
                .sorted(Comparator.comparingLong(StoredSession::firstReceivedAt))
                .toList();
        Map<UUID, List<Visit>> visits = new HashMap<>();
        List<List<StoredSession>> shares = new ArrayList<>();
        for (int from = 0; from < byArrival.size(); from += READ_AT_ONCE) {
            shares.add(byArrival.subList(from, Math.min(byArrival.size(), from + READ_AT_ONCE)));
        }
        Part.forEach(shares, this::visitsOfSome).forEach(visits::putAll);
        return visits;
    }

    private Map<UUID, List<Visit>> visitsOfSome(List<StoredSession> sessions) {
        Map<UUID, Journey> journeys = new HashMap<>();
        sessions.forEach(session -> journeys.put(session.key(), new Journey()));
        transaction.executeWithoutResult(status -> events.forEachBatchOfLevels(
                sessions, (key, batch) -> requireNonNull(journeys.get(key)).add(batch.heapSnapshots())));
        Map<UUID, List<Visit>> visits = new HashMap<>();
        journeys.forEach((key, journey) -> visits.put(key, journey.visits()));
        return visits;
    }

    /** A kill names no screen, and an OOM need not. Those were on the last screen that a reading names. */
    private List<ScreenRanking.Death> deaths(List<StoredSession> dead, Map<UUID, List<Visit>> visits) {
        Map<UUID, String> named =
                fatalOoms.screens(dead.stream().map(StoredSession::key).toList());
        return dead.stream()
                .map(session -> {
                    List<Visit> own = requireNonNull(visits.get(session.key()));
                    return new ScreenRanking.Death(named.getOrDefault(session.key(), lastScreen(own)), own);
                })
                .toList();
    }

    private static @Nullable String lastScreen(List<Visit> visits) {
        return visits.isEmpty() ? null : visits.get(visits.size() - 1).screen();
    }
}
