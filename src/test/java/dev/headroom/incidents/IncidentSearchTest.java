package dev.headroom.incidents;

import static dev.headroom.incidents.SimulatedHistory.CHECKOUT;
import static dev.headroom.query.Dimension.API_LEVEL;
import static dev.headroom.query.Dimension.APP_VERSION;
import static dev.headroom.query.Dimension.MANUFACTURER;
import static dev.headroom.query.Dimension.PROCESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.incidents.IncidentSimulation.Found;
import dev.headroom.query.Dimension;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Seeded simulations, all among the decoys of {@link SimulatedHistory}. IncidentBenchmark runs many more. */
class IncidentSearchTest {
    private static final Map<Dimension, String> ACME_ON_32 = Map.of(MANUFACTURER, "Acme", API_LEVEL, "32");

    private final SimulatedHistory history = new SimulatedHistory(1, 6, 15_000);
    private final int now = history.hours;

    @Test
    void calmWeeksAreQuiet() {
        assertThat(IncidentSimulation.falseWeeks(12, 500, 1)).isZero();
        assertThat(search()).isEmpty();
    }

    @Test
    void randomCausesAreNamedExactly() {
        assertThat(IncidentSimulation.planted(20, 4, 2000, 0, 0, 5).exact()).isGreaterThanOrEqualTo(17);
    }

    @Test
    void aRiseEverywhereNamesNoSlice() {
        history.plant(Map.of(), new Stretch(now - 10, now), 120);

        assertThat(search()).map(Found::where).containsExactly(Map.of());
    }

    @Test
    void twoCausesAtOnceAreBothNamed() {
        Map<Dimension, String> syncOfB = Map.of(PROCESS, ":sync", CHECKOUT, "B");
        history.plant(ACME_ON_32, new Stretch(now - 30, now), 90);
        history.plant(syncOfB, new Stretch(now - 30, now), 60);

        assertThat(search()).map(Found::where).containsExactlyInAnyOrder(ACME_ON_32, syncOfB);
    }

    @Test
    void aBadVersionFollowsItsRolloutAndHidesNoLaterCause() {
        history.plant(Map.of(APP_VERSION, "2.0"), new Stretch(0, now), 250);
        assertThat(search()).singleElement().satisfies(found -> {
            assertThat(found.where()).isEqualTo(Map.of(APP_VERSION, "2.0"));
            assertThat(found.rise().rollout()).isNotNull();
        });

        history.plant(ACME_ON_32, new Stretch(now - 12, now), 70);
        assertThat(search())
                .hasSize(2)
                .last()
                .satisfies(found -> assertThat(found.where()).containsAllEntriesOf(ACME_ON_32));
    }

    @Test
    void aVersionThatWasFineAtFirstIsNoRollout() {
        history.plant(Map.of(APP_VERSION, "2.0"), new Stretch(now - 6, now), 120);

        assertThat(search().get(0).rise().rollout()).isNull();
    }

    @Test
    void anIncidentIsOverOnlyOnceTheLateReportsAreIn() {
        history.plant(ACME_ON_32, new Stretch(now - 44, now - 24), 80);

        ConfirmedRise soonAfter =
                IncidentSimulation.search(history, now - 20).get(0).rise();
        assertThat(soonAfter.ongoing()).isTrue();
        ConfirmedRise later = search().get(0).rise();
        assertThat(later.ongoing()).isFalse();
        assertThat(later.stretch().from()).isBetween(now - 45, now - 43);
        assertThat(later.stretch().to()).isBetween(now - 26, now - 22);
    }

    private List<Found> search() {
        return IncidentSimulation.search(history, now);
    }
}
