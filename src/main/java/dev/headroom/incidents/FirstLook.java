package dev.headroom.incidents;

import dev.headroom.query.Dimension;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * A cheap look at the deaths alone: did any slice's deaths outgrow the app's traffic? On most days none did, and the
 * survivors, which are many, need not be read.
 */
final class FirstLook {
    /** It knows less than the full search, so it lets more through. */
    private static final double LENIENCE = 3;

    /** The sessions of each hour. */
    final double[] traffic;

    private final Map<String, double[]> trafficOfVersion = new HashMap<>();

    FirstLook(int hours) {
        traffic = new double[hours];
    }

    void addTraffic(int hour, String version, long sessions) {
        traffic[hour] += (double) sessions;
        trafficOfVersion.computeIfAbsent(version, added -> new double[traffic.length])[hour] += (double) sessions;
    }

    boolean seesARise(SessionTable deaths) {
        int firstOnset = Newcomers.endOfFirstDay(traffic);
        double best = SliceSearch.best(deaths, deaths.whole(), true, slice -> margin(deaths, slice, firstOnset))
                .get(0)
                .score();
        return best > -LENIENCE;
    }

    private double margin(SessionTable deaths, Slice slice, int firstOnset) {
        double[] byHour = new double[deaths.hours];
        for (int row : slice.rows()) {
            byHour[deaths.hour[row]] += deaths.deaths(row);
        }
        double evidence = evidence(byHour, traffic, firstOnset);
        // An old version loses its users, so a rise in its rate may hardly show in its deaths.
        for (SessionTable.Column column : deaths.columns) {
            if (column.dimension().equals(Dimension.APP_VERSION)) {
                int version = column.ofRow()[slice.rows()[0]];
                double[] own = trafficOfVersion.get(column.values().get(version));
                if (own != null && Arrays.stream(slice.rows()).allMatch(row -> column.ofRow()[row] == version)) {
                    evidence = Math.max(evidence, evidence(byHour, own, firstOnset));
                }
            }
        }
        return evidence - Suspects.bar(deaths, slice);
    }

    private static double evidence(double[] deaths, double[] sessions, int firstOnset) {
        var hourly = new HourlyToll(deaths, sessions);
        return hourly.strongestRise(hourly, firstOnset).evidence();
    }
}
