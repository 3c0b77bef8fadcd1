package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gate's error rates over simulated rollouts. It prints the rows of the table in docs/release-gate.md. */
class GateSimulationTest {
    private static final int WEEKS = 1000;

    private record Shares(double fail, double pass) {}

    @ParameterizedTest
    @CsvSource({"5000, 0.5, 0", "100000, 0.5, 0.1", "1000000, 0.02, 0", "1000000, 0.5, 0.95"})
    void anEqualReleaseRarelyFails(int sessions, double adoption, double leastPassing) {
        Shares shares = simulate(sessions, adoption, 1);

        assertThat(shares.fail()).isLessThanOrEqualTo(0.05);
        assertThat(shares.pass()).isGreaterThanOrEqualTo(leastPassing);
    }

    @ParameterizedTest
    @CsvSource({"5000, 0.5, 0", "100000, 0.5, 0.4", "1000000, 0.02, 0.2", "1000000, 0.5, 0.99"})
    void oneHalfAgainAsBadAlmostNeverPasses(int sessions, double adoption, double leastFailing) {
        Shares shares = simulate(sessions, adoption, 1.5);

        assertThat(shares.pass()).isLessThanOrEqualTo(0.005);
        assertThat(shares.fail()).isGreaterThanOrEqualTo(leastFailing);
    }

    /** Many deaths and no loops leave the tests no slack, so this is where they come nearest to 5%. */
    @Test
    void theOverallTestAndEightClassesShareFivePercent() {
        var random = new SplittableRandom(3);
        int runs = 4000;
        int failed = 0;
        for (int run = 0; run < runs; run++) {
            var trial = new DeathTable();
            for (int i = 1; i <= 8; i++) {
                var stratum = new DeathTable.Stratum(64 * i + "M", "main", "sdk", "true");
                trial.add(stratum, 0, false, new DeathCounts(400_000, SimulatedRollout.poisson(random, 4000), 0));
                trial.add(stratum, 0, true, new DeathCounts(100_000, SimulatedRollout.poisson(random, 1000), 0));
            }
            failed += new Gate(trial).decide(0.2).verdict() == Verdict.FAIL ? 1 : 0;
        }
        System.out.printf("| equal releases that fail among eight large classes: %d of %d%n", failed, runs);

        assertThat((double) failed / runs).isBetween(0.035, 0.055);
    }

    @Test
    void theSessionsAskedForUsuallyDecideIt() {
        var random = new SplittableRandom(2);
        var early = new SimulatedRollout(20_000, 0.5, 1);
        int asked = 0;
        int decided = 0;
        while (asked < 200) {
            var gate = new Gate(early.week(random).trial());
            Long more = gate.decide(0.2).moreSessionsNeeded();
            if (more != null) {
                double growth =
                        1 + (double) more / gate.overall().total().candidate().sessions();
                DeathTable later = new SimulatedRollout((int) (20_000 * growth), 0.5, 1)
                        .week(random)
                        .trial();
                asked++;
                decided += new Gate(later).decide(0.2).verdict() == Verdict.INCONCLUSIVE ? 0 : 1;
            }
        }
        System.out.printf("| decided with the sessions asked for: %d of %d%n", decided, asked);

        assertThat((double) decided / asked).isBetween(0.5, 0.9);
    }

    private static Shares simulate(int sessions, double adoption, double ratio) {
        var rollout = new SimulatedRollout(sessions, adoption, ratio);
        var random = new SplittableRandom(1);
        Map<Verdict, Integer> gate = new EnumMap<>(Verdict.class);
        Map<Verdict, Integer> plain = new EnumMap<>(Verdict.class);
        for (int i = 0; i < WEEKS; i++) {
            SimulatedRollout.Week week = rollout.week(random);
            gate.merge(new Gate(week.trial()).decide(0.2).verdict(), 1, Integer::sum);
            plain.merge(ofTotals(week.totals()), 1, Integer::sum);
        }
        Shares shares = shares(gate);
        System.out.printf(
                "| %.1f | %,d | %.0f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% |%n",
                ratio,
                sessions,
                100 * adoption,
                100 * shares.fail(),
                100 * shares.pass(),
                100 * shares(plain).fail(),
                100 * shares(plain).pass());
        return shares;
    }

    /** The same test without strata, settling or the cap on installs. */
    private static Verdict ofTotals(PairedCounts totals) {
        var ratio = new RateRatio(List.of(totals), 1);
        Double high = ratio.high();
        return ratio.low() > 1 ? Verdict.FAIL : high != null && high <= 1.2 ? Verdict.PASS : Verdict.INCONCLUSIVE;
    }

    private static Shares shares(Map<Verdict, Integer> verdicts) {
        return new Shares(
                (double) verdicts.getOrDefault(Verdict.FAIL, 0) / WEEKS,
                (double) verdicts.getOrDefault(Verdict.PASS, 0) / WEEKS);
    }
}
