package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.gate.SimulatedRollout.Effect;
import dev.headroom.gate.SimulatedRollout.Plan;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gate's error rates over a few simulated rollouts. {@link GateBenchmark} has more, and looks every hour. */
class GateSimulationTest {
    private static final int WEEKS = 40;
    private static final int HOURS_BETWEEN_LOOKS = 24;

    @Test
    void anEqualReleaseRarelyFailsAnyCheck() {
        assertThat(polled(new Plan(2000, 0.5, 1, true, Effect.NONE)).failed()).isLessThanOrEqualTo(0.05);
    }

    @ParameterizedTest
    @CsvSource({"100000, 5, 0.6", "20000, 0.01, 0.8"})
    void anEqualReleasePassesOnManyDeathsOrOnHardlyAny(int sessions, double risk, double leastPassing) {
        PolledWeeks weeks = polled(new Plan(sessions, 0.5, risk, false, Effect.NONE));

        assertThat(weeks.failed()).isLessThanOrEqualTo(0.05);
        assertThat(weeks.passed()).isGreaterThanOrEqualTo(leastPassing);
    }

    @ParameterizedTest
    @CsvSource({"10, 1, 1, 1", "1, 6, 1, 1", "1, 1, 1.25, 1", "1, 1, 1, 1.35"})
    void eachKindOfHarmFailsByTwoThousandSessions(double ooms, double kills, double heapPeak, double anonPeak) {
        PolledWeeks weeks = polled(new Plan(4600, 0.5, 1, true, new Effect(ooms, kills, heapPeak, anonPeak)));

        assertThat(weeks.failed()).isGreaterThanOrEqualTo(0.8);
        assertThat(weeks.passed()).isZero();
    }

    @Test
    void theSessionsAskedForUsuallyDecideIt() {
        var random = new SplittableRandom(2);
        int asked = 0;
        int decided = 0;
        for (int week = 0; week < 10 * WEEKS && asked < WEEKS; week++) {
            Gate gate = afterAWeek(10_000, random);
            Long more = gate.moreSessionsNeeded();
            if (more != null) {
                Evidence ooms = gate.checks.get(0).evidence;
                long sessions =
                        ooms.reading(ooms.deviceClasses(), Side.CANDIDATE).sessions();
                Gate later = afterAWeek((int) (10_000 * (sessions + more) / sessions), random);
                asked++;
                decided += later.verdict() == Verdict.INCONCLUSIVE ? 0 : 1;
            }
        }
        assertThat(asked).as("weeks that asked for more sessions").isEqualTo(WEEKS);
        assertThat((double) decided / asked).isBetween(0.5, 0.95);
    }

    private static PolledWeeks polled(Plan plan) {
        return PolledWeeks.simulate(plan, WEEKS, HOURS_BETWEEN_LOOKS);
    }

    private static Gate afterAWeek(int sessions, SplittableRandom random) {
        var rollout = new SimulatedRollout(new Plan(sessions, 0.5, 5, false, Effect.NONE), random);
        for (int hour = 0; hour < SimulatedRollout.HOURS; hour++) {
            rollout.liveAnHour();
        }
        return rollout.gate();
    }
}
