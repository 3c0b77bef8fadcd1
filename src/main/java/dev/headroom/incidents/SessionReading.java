package dev.headroom.incidents;

import dev.headroom.query.DeathsAndSurvivors;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.query.Window;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.rollup.Rollups;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a query's sessions into a table, within a bound on rows however large the app is. */
final class SessionReading {
    private static final int MAX_DEATHS = 50_000;

    /** Of the last day, where a new incident has few sessions to show yet, and as many again of all the days before. */
    private static final int MAX_SURVIVORS = 30_000;

    private static final int MAX_ATTRIBUTES = 24;

    private final Rollups rollups;
    private final OomRates rates;
    private final Query query;
    private final int hours;

    /** The share of the fleet that the table stands for. It is all of it, unless the deaths are too many. */
    final double share;

    private final long deathCount;

    SessionReading(Rollups rollups, OomRates rates, Query query) {
        this.rates = rates;
        this.rollups = rollups;
        this.query = query.groupedBy().every(ChronoUnit.HOURS);
        hours = hourOf(query.window().to());
        deathCount = DeathsAndSurvivors.countDeaths(rollups.sessionRows(query));
        share = Math.min(1, (double) MAX_DEATHS / Math.max(1, deathCount));
    }

    /** Nothing where the deaths alone show that the app is calm. */
    Optional<SessionTable> tableUnlessCalm() {
        Query byEverything = query.groupedBy(dimensions());
        List<SessionTable.Deaths> deaths = DeathsAndSurvivors.deaths(rows(byEverything), share).stream()
                .map(row -> new SessionTable.Deaths(
                        hourOf(row.group()),
                        row.group().values(),
                        row.sessions(),
                        Objects.requireNonNull(row.install())))
                .toList();
        var firstLook = new FirstLook(hours);
        long deathsRolledUp = 0;
        for (Group<OomRate> hour : rates.rates(query.groupedBy(Dimension.APP_VERSION))) {
            firstLook.addTraffic(
                    hourOf(hour.key()),
                    hour.value(Dimension.APP_VERSION),
                    hour.figures().sessions());
            deathsRolledUp += hour.figures().deaths();
        }
        // The rollups follow the rows by a moment, and after a backfill by more. Then their traffic proves nothing.
        boolean trafficIsKnown = deathsRolledUp >= 0.98 * deathCount;
        if (trafficIsKnown
                && !firstLook.seesARise(new SessionTable(hours, byEverything.groupBy(), deaths, List.of()))) {
            return Optional.empty();
        }
        int lastDay = Math.max(0, hours - 24);
        List<SessionTable.Survivors> survivors = new ArrayList<>();
        for (Stretch part : List.of(new Stretch(0, lastDay), new Stretch(lastDay, hours))) {
            Query during = byEverything.during(new Window(startOf(part.from()), startOf(part.to())));
            double sampled = Math.min(
                    share,
                    trafficIsKnown
                            ? sampledShare(firstLook.traffic, part)
                            : (double) MAX_SURVIVORS / DeathsAndSurvivors.countAll(rows(during)));
            DeathsAndSurvivors.survivors(rows(during), sampled)
                    .forEach(row -> survivors.add(new SessionTable.Survivors(
                            hourOf(row.group()), row.group().values(), row.sessions() * share / sampled)));
        }
        return Optional.of(new SessionTable(hours, byEverything.groupBy(), deaths, survivors));
    }

    static double sampledShare(double[] traffic, Stretch part) {
        double sessions = Arrays.stream(traffic, part.from(), part.to()).sum();
        return sessions > MAX_SURVIVORS ? MAX_SURVIVORS / sessions : 1;
    }

    Instant startOf(int hour) {
        return query.window().from().plus(hour, ChronoUnit.HOURS);
    }

    /** Grouping by the environment would let debug builds in, which only a filter may. */
    private SessionSql rows(Query grouped) {
        SessionSql sql = rollups.sessionRows(grouped);
        return query.leavesOutDebugBuilds() ? sql.neverDebugBuilds() : sql;
    }

    private Dimension[] dimensions() {
        Stream<Dimension> attributes =
                DeathsAndSurvivors.attributeKeysOfDeaths(rollups.sessionRows(query), share, MAX_ATTRIBUTES).stream()
                        .map(Dimension::attribute);
        return Stream.concat(Dimension.FIXED.stream().filter(Dimension::ofSession), attributes)
                .toArray(Dimension[]::new);
    }

    private int hourOf(GroupKey group) {
        return hourOf(Objects.requireNonNull(group.at()));
    }

    private int hourOf(Instant time) {
        return (int) Duration.between(query.window().from(), time).toHours();
    }
}
