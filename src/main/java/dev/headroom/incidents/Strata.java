package dev.headroom.incidents;

import java.util.Arrays;

/**
 * A rise and its history, split into parts such as the hours of the day or the device classes. If each part dies at its
 * old rate, and only their shares of the traffic changed, nothing has happened.
 */
final class Strata {
    /** A large fleet would make any difference significant, and one below this is not worth an alert. */
    private static final double SMALLEST_RISE = 1.25;

    private static final double MIN_STANDARD_ERRORS = 3;

    /** With fewer deaths in its history, a part borrows from the others. */
    private static final int DEATHS_FOR_OWN_RATE = 3;

    private final double[] deathsBefore;
    private final double[] expectedBefore;
    private final double[] expectedDuring;
    private double deathsDuring;

    Strata(int parts) {
        deathsBefore = new double[parts];
        expectedBefore = new double[parts];
        expectedDuring = new double[parts];
    }

    void add(int part, boolean during, double deaths, double expected) {
        if (during) {
            deathsDuring += deaths;
            expectedDuring[part] += expected;
        } else {
            deathsBefore[part] += deaths;
            expectedBefore[part] += expected;
        }
    }

    /** {@code dispersion} is how many times more the deaths vary than independent ones would. */
    boolean explainTheRise(double dispersion) {
        double usual = new Toll(
                        Arrays.stream(deathsBefore).sum(),
                        Arrays.stream(expectedBefore).sum())
                .ratioDrawnTo(1, 1);
        double predicted = 0;
        double variance = 0;
        for (int part = 0; part < deathsBefore.length; part++) {
            var before = new Toll(deathsBefore[part], expectedBefore[part]);
            double borrowed = before.deaths() < DEATHS_FOR_OWN_RATE ? 1 : 0;
            double deaths = SMALLEST_RISE * expectedDuring[part] * before.ratioDrawnTo(usual, borrowed);
            predicted += deaths;
            // The deaths vary by chance, and so did those that their rate was taken from.
            variance += deaths + deaths * deaths / (before.deaths() + borrowed);
        }
        // Small counts are skewed, but their square roots are nearly normal.
        double standardError = Math.sqrt(dispersion * variance / predicted) / 2;
        return Math.sqrt(deathsDuring) - Math.sqrt(predicted) < MIN_STANDARD_ERRORS * standardError;
    }
}
