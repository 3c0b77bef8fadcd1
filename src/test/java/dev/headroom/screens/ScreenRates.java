package dev.headroom.screens;

import static dev.headroom.testing.TestBatch.MIB;

import java.util.List;
import java.util.Random;

/**
 * Prints how often the right screen is named on fresh simulated fleets of 1,500 sessions, as docs/screens.md gives it.
 */
public final class ScreenRates {
    private static final int SESSIONS = 1500;

    private ScreenRates() {}

    public static void main(String[] args) {
        int fleets = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        var random = new Random();
        System.out.println("| Readings | Planted, MiB | Named | Another named | Mean estimate | Interval holds it |");
        for (SimulatedJourneys pace : List.of(
                new SimulatedJourneys(0, 0, 10, true),
                new SimulatedJourneys(0, 0, 10, false),
                new SimulatedJourneys(0, 0, 60, true),
                new SimulatedJourneys(0, 0, 60, false))) {
            for (int planted : new int[] {0, 3, 40}) {
                print(new SimulatedJourneys(planted, 0, pace.paceSeconds(), pace.readsOnChange()), fleets, random);
            }
        }
    }

    private static void print(SimulatedJourneys app, int fleets, Random random) {
        int named = 0;
        int wrong = 0;
        int held = 0;
        double sum = 0;
        for (int i = 0; i < fleets; i++) {
            List<Screen> screens = ScreenRankingTest.rank(app, SESSIONS, random.nextLong());
            List<String> keepers = ScreenRankingTest.keepers(screens);
            Screen chat = screens.stream()
                    .filter(screen -> screen.screen().equals("Chat"))
                    .findAny()
                    .orElseThrow();
            named += keepers.contains("Chat") ? 1 : 0;
            wrong += keepers.stream().anyMatch(name -> !name.equals("Chat")) ? 1 : 0;
            held += chat.keptBytesLow() <= app.keptMib() * MIB && app.keptMib() * MIB <= chat.keptBytesHigh() ? 1 : 0;
            sum += chat.keptBytesPerVisit();
        }
        System.out.printf(
                "| Every %d s%s | %.0f | %d | %d | %.1f | %d |%n",
                app.paceSeconds(),
                app.readsOnChange() ? ", and at each change" : "",
                app.keptMib(),
                named,
                wrong,
                sum / fleets / MIB,
                held);
    }
}
