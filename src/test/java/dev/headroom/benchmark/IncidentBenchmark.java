package dev.headroom.benchmark;

import dev.headroom.incidents.IncidentSimulation;

/** How often the search for incidents is right, on simulated fleets. The argument is the runs of each row. */
public final class IncidentBenchmark {
    private IncidentBenchmark() {}

    public static void main(String[] args) {
        int runs = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        System.out.println("| Sessions a day | Calm weeks with a false incident |\n|--:|--:|");
        for (int sessionsADay : new int[] {500, 3000, 25_000}) {
            System.out.printf(
                    "| %,d | %d of %d |%n", sessionsADay, IncidentSimulation.falseWeeks(runs, sessionsADay, 7), runs);
        }
        System.out.println(
                "\n| Fleet | The 50 deaths fall in | Usual deaths there | Found | Exact slice | And its hour |");
        System.out.println("|---|---|--:|--:|--:|--:|");
        planted(runs, 4, 2000, 0, 0, 10);
        planted(runs, 7, 25_000, 1, 0, 10);
        planted(runs, 7, 10_000, 0, 0, 10);
        planted(runs, 7, 10_000, 0, 10, 50);
    }

    private static void planted(int runs, int days, int sessionsADay, int hours, int minUsual, int maxUsual) {
        var rates = IncidentSimulation.planted(runs, days, sessionsADay, hours, minUsual, maxUsual);
        System.out.printf(
                "| %d days of %,d | %s | %d to %d | %d%% | %d%% | %d%% |%n",
                days,
                sessionsADay,
                hours == 1 ? "The last hour" : "2 to 36 hours",
                minUsual,
                maxUsual,
                100 * rates.found() / runs,
                100 * rates.exact() / runs,
                100 * rates.dated() / runs);
    }
}
