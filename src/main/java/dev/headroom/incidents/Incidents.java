package dev.headroom.incidents;

import dev.headroom.apps.App;
import dev.headroom.database.Cutoffs;
import dev.headroom.query.DeathsAndSurvivors;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.rollup.Rollups;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/**
 * The {@code incidents} report. It needs nothing but the stored sessions, so it works on a history posted a moment ago.
 */
@Component
public class Incidents {
    /** Read before the window, and before its last week. A short window must still find what began days ago. */
    private static final Duration HISTORY = Duration.ofDays(7);

    private static final Duration LONGEST_READING = Duration.ofDays(45);

    /** Fewer are counted in their rows, which the rollups follow by a moment. For more, that would take too long. */
    private static final int MANY_DEATHS = 10_000;

    private static final int HOURS_SHOWN_AROUND = 48;

    private final RecentSearches recent = new RecentSearches();
    private final Rollups rollups;
    private final OomRates rates;
    private final Cutoffs cutoffs;
    private final Clock clock;

    Incidents(Rollups rollups, OomRates rates, Cutoffs cutoffs, Clock clock) {
        this.rollups = rollups;
        this.rates = rates;
        this.cutoffs = cutoffs;
        this.clock = clock;
    }

    /**
     * Those among a query's sessions that reach into its window, worst first. A large app has a new death by the time
     * that a page asks again, so its answer may be a thousandth of them behind.
     */
    public List<Incident> find(Query query) {
        return find(query, deaths -> deaths < MANY_DEATHS ? 0 : deaths / 1000);
    }

    /** Those that are going on, for a caller that asks of every app every minute. They may be a few deaths behind. */
    public List<Incident> ongoing(App app, Instant now) {
        Query week = Query.of(app, Window.last(Parameters.DEFAULT_LENGTH, now));
        return worstOfEachSlice(find(week, deaths -> SuspectedRise.MIN_INSTALLS - 1).stream()
                .filter(Incident::ongoing)
                .toList());
    }

    /** Where one slice rose twice, the worse time stands for both. */
    public static List<Incident> worstOfEachSlice(List<Incident> worstFirst) {
        Set<String> listed = new HashSet<>();
        return worstFirst.stream()
                .filter(incident -> listed.add(incident.what()))
                .toList();
    }

    private List<Incident> find(Query query, LongUnaryOperator fewDeaths) {
        Instant now = clock.instant();
        Instant to = Collections.min(
                List.of(query.window().to(), Window.last(Duration.ZERO, now).to()));
        Instant wanted = Collections.min(List.of(query.window().from(), to.minus(HISTORY)))
                .minus(HISTORY);
        // Before the raw retention, only the sessions that had an OOM or a leak are left.
        Instant from = Collections.max(List.of(wanted, to.minus(LONGEST_READING), cutoffs.rawStart()));
        if (!from.isBefore(to) || !query.window().from().isBefore(to)) {
            return List.of();
        }
        Query read = query.groupedBy().during(Window.covering(from, to));
        OomRate rolledUp =
                rates.rates(read).stream().map(Group::figures).findAny().orElse(null);
        long deaths = rolledUp == null ? 0 : rolledUp.deaths();
        if (deaths < MANY_DEATHS) {
            deaths = DeathsAndSurvivors.countDeaths(rollups.sessionRows(read));
        }
        if (deaths < SuspectedRise.MIN_INSTALLS) {
            return List.of();
        }
        var totals = new RecentSearches.Totals(now, rolledUp == null ? 0 : rolledUp.sessions(), deaths);
        return recent.answer(
                query.groupedBy(),
                totals,
                fewDeaths.applyAsLong(deaths),
                () -> search(query, new SessionReading(rollups, rates, read), now));
    }

    private List<Incident> search(Query query, SessionReading reading, Instant now) {
        SessionTable table = reading.tableUnlessCalm().orElse(null);
        if (table == null) {
            return List.of();
        }
        long hoursSinceEnd =
                Math.max(0, Duration.between(reading.startOf(table.hours), now).toHours());
        List<ConfirmedRise> rises = new IncidentSearch(table, hoursSinceEnd).run();
        return rises.stream()
                .filter(rise -> reading.startOf(rise.stretch().to())
                        .isAfter(query.window().from()))
                .map(rise -> incident(query, reading, table, rise, now))
                .toList();
    }

    private Incident incident(
            Query query, SessionReading reading, SessionTable table, ConfirmedRise rise, Instant now) {
        var window = new Window(
                reading.startOf(rise.stretch().from()),
                reading.startOf(rise.stretch().to()));
        Query own = query.groupedBy().during(window);
        Map<Dimension, String> where = new LinkedHashMap<>();
        for (Term term : rise.slice().terms()) {
            where.put(table.dimension(term), table.value(term));
            own = own.where(table.dimension(term), List.of(table.value(term)));
        }
        // Counted as the link will count them, since the table may be a sample.
        DeathsAndSurvivors.DeathCount dead = DeathsAndSurvivors.countDeathsAndInstalls(rollups.sessionRows(own));
        double expected = rise.toll().expected() / reading.share;
        Instant until = rise.ongoing() ? null : window.to();
        String what = IncidentWords.what(where);
        Term rollout = rise.rollout();
        String rolloutInWords =
                rollout == null ? null : IncidentWords.term(table.dimension(rollout), table.value(rollout));
        return new Incident(
                window.from(),
                until,
                rise.ongoing(),
                json(table, rise.slice().terms()),
                where.isEmpty(),
                rollout == null ? null : json(table, List.of(rollout)),
                dead.deaths(),
                expected,
                dead.installs(),
                what,
                IncidentWords.summary(window.from(), until, what, dead.deaths(), expected, rolloutInWords, now),
                own.link("sessions") + "&died=true&counted=true",
                hours(reading, table, rise));
    }

    private static Map<String, Object> json(SessionTable table, List<Term> terms) {
        Map<String, Object> json = new LinkedHashMap<>();
        terms.forEach(term ->
                json.put(table.dimension(term).label(), table.dimension(term).json(table.value(term))));
        return json;
    }

    private static List<Incident.Hour> hours(SessionReading reading, SessionTable table, ConfirmedRise rise) {
        long[] deaths = new long[table.hours];
        double[] weights = new double[table.hours];
        for (int row = 0; row < table.deadRows; row++) {
            if (rise.slice().describes(table, row)) {
                deaths[table.hour[row]] += table.given(row).count();
                weights[table.hour[row]] += table.deaths(row);
            }
        }
        int first = Arrays.stream(table.hour).min().orElse(0);
        return IntStream.range(
                        Math.max(first, rise.stretch().from() - HOURS_SHOWN_AROUND),
                        Math.min(table.hours, rise.stretch().to() + HOURS_SHOWN_AROUND))
                .mapToObj(hour -> new Incident.Hour(
                        reading.startOf(hour), Math.round(deaths[hour] / reading.share), weights[hour] / reading.share))
                .toList();
    }
}
