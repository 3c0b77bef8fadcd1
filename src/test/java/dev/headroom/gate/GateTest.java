package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class GateTest {
    private final DeathTable trial = new DeathTable();

    @Test
    void oneWorseClassFailsAReleaseThatIsBetterOverall() {
        add("192M", 0, 2000, 20, 2000, 60);
        add("256M", 0, 50_000, 1000, 50_000, 800);

        assertThat(new Gate(trial).overall().high()).isLessThan(1);
        assertThat(decide().verdict()).isEqualTo(Verdict.FAIL);
        assertThat(decide().reason()).contains("on 192M, its OOM rate is 3.00 times");
    }

    @Test
    void aClassThatWouldFailAloneIsChanceAmongTen() {
        add("16M", 0, 10_000, 100, 10_000, 135);
        assertThat(decide().verdict()).isEqualTo(Verdict.FAIL);

        for (int i = 2; i <= 10; i++) {
            add(16 * i + "M", 0, 10_000, 100, 10_000, 100);
        }
        assertThat(decide().verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void theToleranceDecidesBetweenPassAndInconclusive() {
        add("256M", 0, 10_000, 100, 10_000, 100);

        assertThat(decide().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(new Gate(trial).decide(0.5).verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void aBadDayBeforeTheReleaseDoesNotFlatterIt() {
        add("256M", 0, 10_000, 2000, 0, 0);
        add("256M", 1, 10_000, 100, 10_000, 200);

        assertThat(new Gate(trial).overall().estimate()).isCloseTo(2, within(1e-6));
    }

    @Test
    void aFewStragglersAreNoSharedDay() {
        add("256M", 0, 10_000, 100, 0, 0);
        add("256M", 1, 3, 0, 10_000, 200);

        assertThat(trial.sharesDays()).isFalse();
        assertThat(decide().verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void deathsThatCannotBeComparedHoldBackAPass() {
        add("256M", 0, 100_000, 1000, 100_000, 1000);
        add("512M", 0, 0, 0, 1000, 10);
        assertThat(decide().verdict()).isEqualTo(Verdict.PASS);

        trial.add(new DeathTable.Stratum("256M", "camera", "sdk", "true"), 0, true, new DeathCounts(1000, 500, 0));
        assertThat(decide().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(decide().reason()).contains("510 of its other 2,000 sessions died");
    }

    @Test
    void versionsOnDifferentClassesHaveNothingToCompare() {
        add("256M", 0, 1000, 10, 0, 0);
        add("512M", 0, 0, 0, 1000, 10);

        assertThat(decide().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(decide().reason()).contains("nothing to compare");
    }

    @Test
    void oneInstallThatDiesAllWeekCannotFailASmallCandidate() {
        add("256M", 0, 100_000, 1000, 100, 7);
        trial.addClusters("256M", false, 1000, 1000);
        assertThat(decide().verdict()).isEqualTo(Verdict.FAIL);

        trial.addClusters("256M", true, 7, 49);
        assertThat(decide().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    @Test
    void noDeathOrOneDecidesNothing() {
        add("256M", 0, 1000, 0, 100, 0);
        assertThat(decide().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(decide().moreSessionsNeeded()).isGreaterThan(100_000);

        add("256M", 0, 0, 0, 1, 1);
        assertThat(decide().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    private Gate.Decision decide() {
        return new Gate(trial).decide(0.2);
    }

    private void add(
            String deviceClass, int day, long baseline, long baselineDeaths, long candidate, long candidateDeaths) {
        var stratum = new DeathTable.Stratum(deviceClass, "main", "sdk", "true");
        trial.add(stratum, day, false, new DeathCounts(baseline, baselineDeaths, 0));
        trial.add(stratum, day, true, new DeathCounts(candidate, candidateDeaths, 0));
    }
}
