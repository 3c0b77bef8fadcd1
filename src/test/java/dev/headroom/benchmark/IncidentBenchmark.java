package dev.headroom.benchmark;

import dev.headroom.incidents.IncidentSimulation;

/** How often the search for incidents is right, on simulated fleets. The argument multiplies the number of runs. */
public final class IncidentBenchmark {
    private static final int LOOKS_A_WEEK = 7;

    private IncidentBenchmark() {}

    public static void main(String[] args) {
        int times = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        System.out.println("| Fleet | The deaths fall in | Usual deaths | Runs | Found | Exact slice | And its hour |");
        System.out.println("|---|---|--:|--:|--:|--:|--:|");
        planted(50 * times, 7, 25_000, 1, 0, 10);
        planted(100 * times, 7, 10_000, 0, 0, 10);
        planted(100 * times, 4, 2000, 0, 0, 10);
        planted(50 * times, 7, 10_000, 0, 10, 50);
        System.out.println("\n| Sessions a day | Calm weeks with a false incident |\n|--:|--:|");
        calm(200 * times, 500);
        calm(100 * times, 3000);
        calm(20 * times, 25_000);
    }

    private static void planted(int runs, int days, int sessionsADay, int hours, int minUsual, int maxUsual) {
        var rates = IncidentSimulation.planted(runs, days, sessionsADay, hours, minUsual, maxUsual);
        System.out.printf(
                "| %d days of %,d | %s | %d to %d | %d | %d%% | %d%% | %d%% |%n",
                days,
                sessionsADay,
                hours == 1 ? "The last hour" : "2 to 36 hours",
                minUsual,
                maxUsual,
                runs,
                100 * rates.found() / runs,
                100 * rates.exact() / runs,
                100 * rates.dated() / runs);
    }

    private static void calm(int weeks, int sessionsADay) {
        long wrong = IncidentSimulation.falseWeeks(weeks, sessionsADay, LOOKS_A_WEEK);
        System.out.printf("| %,d | %d of %d |%n", sessionsADay, wrong, weeks);
    }
}
