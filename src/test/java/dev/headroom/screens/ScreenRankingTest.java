package dev.headroom.screens;

import static dev.headroom.testing.TestBatch.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.screens.Screen.Keeps;
import dev.headroom.telemetry.HeapSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The decision, on many simulated fleets, without a server. */
class ScreenRankingTest {
    @Property(tries = 20, seed = "14")
    void theCulpritIsNamedAlone(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = 12) int paceSteps, @ForAll boolean readsOnChange) {
        List<Screen> screens = rank(new SimulatedJourneys(25, 0, 5 * paceSteps, readsOnChange), 500, seed);

        assertThat(keepers(screens)).containsExactly("Chat");
        // Where visits fall between readings, the screen before takes part of the blame.
        long slack = readsOnChange || paceSteps <= 3 ? 4 : 11;
        assertThat(screens.get(0).keptBytesPerVisit()).isCloseTo(25 * MIB, within(slack * MIB));
    }

    @Property(tries = 20, seed = "14")
    void withoutItNoScreenIsNamed(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = 12) int paceSteps, @ForAll boolean readsOnChange) {
        assertThat(keepers(rank(new SimulatedJourneys(0, 0, 5 * paceSteps, readsOnChange), 500, seed)))
                .isEmpty();
    }

    @Test
    void whereTheOrderNeverVaries_theScreenOnWhichTheLevelRoseForGoodIsNamed() {
        var random = new Random(1);
        List<Screen> screens = rank(100, () -> {
            List<HeapSnapshot> readings = new ArrayList<>();
            for (int i = 0; i < 64; i++) {
                String screen = List.of("Feed", "Chat", "Gallery", "Cart").get(i / 4 % 4);
                long mib = 50L + 20L * ((i + 12) / 16) + (screen.equals("Gallery") ? 60 : 0) + random.nextInt(10);
                readings.add(new HeapSnapshot(
                        15_000L * i, mib * MIB, null, null, screen, null, null, null, null, null, null, null));
            }
            return readings;
        });

        assertThat(keepers(screens)).containsExactly("Chat");
        assertThat(screens.get(0).keptBytesPerVisit()).isCloseTo(20 * MIB, within(2 * MIB));
        assertThat(screens).allMatch(screen -> screen.visits() == 400 && screen.keptAnonBytesPerVisit() == null);
    }

    @Test
    void aFewSessionsNameNobody() {
        assertThat(rank(new SimulatedJourneys(40, 0, 10, true), 6, 1))
                .allMatch(screen -> screen.keeps() == Keeps.TOO_FEW);
    }

    static List<Screen> rank(SimulatedJourneys app, int sessions, long seed) {
        var random = new Random(seed);
        return rank(sessions, () -> app.run(0, random).readings());
    }

    private static List<Screen> rank(int sessions, Supplier<List<HeapSnapshot>> readings) {
        List<List<Visit>> visits = Stream.generate(() -> {
                    var journey = new Journey();
                    journey.add(readings.get());
                    return journey.visits();
                })
                .limit(sessions)
                .toList();
        return new ScreenRanking(visits, List.of())
                .screens(new ScreenSample(sessions, sessions, 0, 0)).stream()
                        .sorted(ScreenRanking.WORST_FIRST)
                        .toList();
    }

    static List<String> keepers(List<Screen> screens) {
        return screens.stream()
                .filter(screen -> screen.keeps().onEveryVisit())
                .map(Screen::screen)
                .toList();
    }
}
