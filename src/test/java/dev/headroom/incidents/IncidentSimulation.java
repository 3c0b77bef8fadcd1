package dev.headroom.incidents;

import dev.headroom.query.Dimension;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Runs the search on simulated histories, without a database, and counts how often it is right. */
public final class IncidentSimulation {
    private static final int MOST_FLEETS_A_RUN = 20;

    /** How many of the runs found an incident, named the exact slice first, and dated that to within an hour. */
    public record Rates(int found, int exact, int dated) {}

    record Found(Map<Dimension, String> where, ConfirmedRise rise) {}

    private IncidentSimulation() {}

    /** The calm weeks that show an incident at any of some looks, evenly spaced over the week. */
    public static long falseWeeks(int weeks, int sessionsADay, int looks) {
        return LongStream.range(0, weeks)
                .filter(seed -> {
                    var history = new SimulatedHistory(seed, 14, 14 * sessionsADay);
                    for (int look = 1; look <= looks; look++) {
                        List<Found> found = search(history, 168 + 168 * look / looks);
                        if (found.stream()
                                .anyMatch(incident -> incident.rise().stretch().to() > 168)) {
                            return true;
                        }
                    }
                    return false;
                })
                .count();
    }

    /** Plants 50 excess deaths in the last hours, on a slice that would have had so many usual ones. */
    public static Rates planted(int runs, int days, int sessionsADay, int hours, double minUsual, double maxUsual) {
        int found = 0;
        int exact = 0;
        int dated = 0;
        for (int seed = 0, run = 0; run < runs; seed++) {
            if (seed == MOST_FLEETS_A_RUN * runs) {
                throw new IllegalStateException("Only %d of %d fleets had a slice that fits.".formatted(run, seed));
            }
            var history = new SimulatedHistory(1_000_000 + seed, days, days * sessionsADay);
            SimulatedHistory.Cause cause =
                    history.plantAnywhere(hours, 50, minUsual, maxUsual).orElse(null);
            if (cause == null) {
                continue;
            }
            run++;
            List<Found> incidents = search(history, history.hours);
            found += incidents.isEmpty() ? 0 : 1;
            if (!incidents.isEmpty()
                    && history.isExactly(cause, incidents.get(0).where())) {
                exact++;
                dated += Math.abs(incidents.get(0).rise().stretch().from()
                                        - cause.stretch().from())
                                <= 1
                        ? 1
                        : 0;
            }
        }
        return new Rates(found, exact, dated);
    }

    /** What the report would say at an hour, with the survivors sampled as it samples them. */
    static List<Found> search(SimulatedHistory history, int hours) {
        List<SimulatedHistory.Session> sessions = history.in(Map.of(), new Stretch(0, hours));
        var firstLook = new FirstLook(hours);
        sessions.forEach(session -> firstLook.addTraffic(session.hour, session.value(Dimension.APP_VERSION), 1));
        int lastDay = hours - 24;
        double earlier = SessionReading.sampledShare(firstLook.traffic, new Stretch(0, lastDay));
        double latest = SessionReading.sampledShare(firstLook.traffic, new Stretch(lastDay, hours));
        List<SessionTable.Deaths> deaths = new ArrayList<>();
        List<SessionTable.Survivors> survivors = new ArrayList<>();
        var random = new SplittableRandom(hours);
        for (SimulatedHistory.Session session : sessions) {
            double share = session.hour < lastDay ? earlier : latest;
            if (session.died) {
                deaths.add(new SessionTable.Deaths(session.hour, session.values, 1, session.install));
            } else if (random.nextDouble() < share) {
                survivors.add(new SessionTable.Survivors(session.hour, session.values, 1 / share));
            }
        }
        if (!firstLook.seesARise(new SessionTable(hours, SimulatedHistory.DIMENSIONS, deaths, List.of()))) {
            return List.of();
        }
        var table = new SessionTable(hours, SimulatedHistory.DIMENSIONS, deaths, survivors);
        return new IncidentSearch(table, 0)
                .run().stream()
                        .map(rise -> new Found(
                                rise.slice().terms().stream().collect(Collectors.toMap(table::dimension, table::value)),
                                rise))
                        .toList();
    }
}
