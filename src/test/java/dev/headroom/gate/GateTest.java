package dev.headroom.gate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GateTest {
    private static final PeakTable NO_PEAKS = new PeakTable(new PeakSample(), true);

    private final DeathTable ooms = new DeathTable();
    private final DeathTable kills = new DeathTable();

    @Test
    void oneWorseClassFailsAReleaseThatIsBetterOverall() {
        add(ooms, "192M", 0, 2000, 20, 2000, 60);
        add(ooms, "256M", 0, 50_000, 1000, 50_000, 800);

        assertThat(ooms.ratio(ooms.deviceClasses(), Thresholds.DEFAULT).estimate())
                .isLessThan(1);
        assertThat(gate().verdict()).isEqualTo(Verdict.FAIL);
        assertThat(gate().reason()).contains("on 192M: 3.00 times");
    }

    @Test
    void aClassThatWouldFailAloneIsChanceAmongTen() {
        add(ooms, "16M", 0, 10_000, 100, 10_000, 165);
        assertThat(gate().verdict()).isEqualTo(Verdict.FAIL);

        for (int i = 2; i <= 10; i++) {
            add(ooms, 16 * i + "M", 0, 20_000, 200, 20_000, 200);
        }
        assertThat(gate().verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void theToleranceDecidesBetweenPassAndInconclusive() {
        add(ooms, "256M", 0, 10_000, 100, 10_000, 100);

        assertThat(gate().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(gate(new Thresholds(0.5, 0.1, 0.001)).verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void aFailureNeedsAnEffectThatMatters() {
        add(ooms, "256M", 0, 100_000_000, 1_000_000, 100_000_000, 1_020_000);

        assertThat(gate().verdict()).isEqualTo(Verdict.PASS);
        assertThat(gate(new Thresholds(0.2, 0.01, 0.001)).verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void aRateThatIsSurelyBelowTheFloorPasses_butNotInAClassThatIsAboveIt() {
        add(ooms, "256M", 0, 4000, 0, 4000, 0);
        assertThat(gate().verdict()).isEqualTo(Verdict.PASS);
        assertThat(gate().reason()).contains("surely below 0.1%");

        add(ooms, "256M", 0, 1_000_000, 5, 1_000_000, 50);
        assertThat(gate().verdict()).isEqualTo(Verdict.PASS);
        assertThat(gate(new Thresholds(0.2, 0.1, 0)).verdict()).isEqualTo(Verdict.FAIL);

        add(ooms, "128M", 0, 2000, 2, 2000, 40);
        assertThat(gate().verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void anotherCheckIsNamedWhileUndecided_andHoldsBackAPassOnlyWhileItLooksWorse() {
        add(ooms, "256M", 0, 100_000, 1000, 100_000, 1000);
        add(kills, "256M", 0, 1000, 10, 1000, 11);
        assertThat(gate().verdict()).isEqualTo(Verdict.PASS);
        assertThat(gate().reason())
                .endsWith("Undecided: rate of memory kills. No data: heap peak and anonymous memory peak.");

        add(kills, "256M", 0, 0, 0, 4, 4);
        assertThat(gate().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(gate().reason()).contains("rate of memory kills looks over 20% worse");
    }

    @Test
    void aBadDayBeforeTheReleaseDoesNotFlatterIt() {
        add(ooms, "256M", 0, 10_000, 2000, 0, 0);
        add(ooms, "256M", 1, 10_000, 100, 10_000, 200);

        assertThat(ooms.ratio(ooms.deviceClasses(), Thresholds.DEFAULT).estimate())
                .isEqualTo(2);
    }

    @Test
    void aFewStragglersAreNoSharedDay() {
        add(ooms, "256M", 0, 10_000, 100, 0, 0);
        add(ooms, "256M", 1, 3, 0, 10_000, 200);

        assertThat(ooms.sharesDays()).isFalse();
        assertThat(gate().verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void deathsInAStratumWithoutTheBaselineHoldBackAPass() {
        add(ooms, "256M", 0, 100_000, 1000, 100_000, 1000);
        add(ooms, "512M", 0, 0, 0, 1000, 10);
        assertThat(gate().verdict()).isEqualTo(Verdict.PASS);

        ooms.add(new Stratum("256M", "camera", "sdk", "true"), 0, Side.CANDIDATE, new DeathCounts(1000, 500, 0), 500);

        assertThat(gate().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(gate().reason()).contains("510 of its other 2,000 sessions died");
    }

    @Test
    void soDoDeathsOnADayWithoutIt() {
        add(ooms, "256M", 0, 100_000, 1000, 100_000, 1000);
        add(ooms, "256M", 1, 0, 0, 100_000, 1000);
        assertThat(gate().verdict()).isEqualTo(Verdict.PASS);

        add(ooms, "256M", 2, 0, 0, 100_000, 3000);
        assertThat(gate().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    @Test
    void versionsOnDifferentClassesHaveNothingToCompare() {
        add(ooms, "256M", 0, 1000, 10, 0, 0);
        add(ooms, "512M", 0, 0, 0, 10_000, 0);

        assertThat(gate().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(gate().reason()).contains("nothing to compare");
    }

    @Test
    void oneInstallThatDiesAllWeekCannotFailASmallCandidate() {
        add(ooms, "256M", 0, 100_000, 1000, 100, 7);
        assertThat(gate().verdict()).isEqualTo(Verdict.FAIL);

        ooms.add(stratum("256M"), 0, Side.CANDIDATE, DeathCounts.NONE, 7 * 7 - 7);
        assertThat(gate().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    @Test
    void noDeathOrOneDecidesNothingAmongFewSessions() {
        add(ooms, "256M", 0, 1000, 0, 100, 0);
        assertThat(gate().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(gate().moreSessionsNeeded()).isBetween(3000L, 4500L);

        add(ooms, "256M", 0, 0, 0, 1, 1);
        assertThat(gate().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    private Gate gate() {
        return gate(Thresholds.DEFAULT);
    }

    private Gate gate(Thresholds thresholds) {
        return new Gate(ooms, kills, NO_PEAKS, NO_PEAKS, thresholds);
    }

    private static void add(
            DeathTable table,
            String deviceClass,
            int day,
            long baseline,
            long baselineDeaths,
            long candidate,
            long candidateDeaths) {
        table.add(
                stratum(deviceClass), day, Side.BASELINE, new DeathCounts(baseline, baselineDeaths, 0), baselineDeaths);
        table.add(
                stratum(deviceClass),
                day,
                Side.CANDIDATE,
                new DeathCounts(candidate, candidateDeaths, 0),
                candidateDeaths);
    }

    private static Stratum stratum(String deviceClass) {
        return new Stratum(deviceClass, "main", "sdk", "true");
    }
}
