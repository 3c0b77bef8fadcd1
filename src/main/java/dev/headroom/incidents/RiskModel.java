package dev.headroom.incidents;

import dev.headroom.query.Dimension;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The deaths to expect of each row, from its values and its hour of the day. Expectations then follow the traffic: more
 * small phones, or an evening's longer sessions, bring more deaths with nothing wrong.
 *
 * <p>A session's risk is the fleet's rate times a factor for each of its values. The dimensions are fitted in turn,
 * each to what the others leave unexplained. Newcomers keep the factor 1, so that a bad release never becomes its own
 * excuse.
 */
final class RiskModel {
    private static final int PASSES = 2;

    private final SessionTable table;
    private final int[] learnt;
    private final double[] expected;

    private RiskModel(SessionTable table, int[] learnt) {
        this.table = table;
        this.learnt = learnt;
        expected = table.sessions.clone();
    }

    /** Learns from some rows, and gives the expected deaths of all the table's. */
    static double[] expectedDeaths(SessionTable table, Newcomers newcomers, int[] learnt) {
        var model = new RiskModel(table, learnt);
        double[][] factors = new double[table.columns.size()][];
        Arrays.setAll(factors, column -> ones(table.columns.get(column).values().size()));
        for (int pass = 0; pass < PASSES; pass++) {
            for (int i = 0; i < factors.length; i++) {
                int column = i;
                model.refit(
                        table.columns.get(column).ofRow(), factors[column], value -> newcomers.contains(column, value));
            }
        }
        model.fitRhythm(row -> true);
        // A process of its own often works to a schedule of its own.
        for (SessionTable.Column column : table.columns) {
            if (column.dimension().equals(Dimension.PROCESS)) {
                IntStream.range(0, column.values().size())
                        .forEach(process -> model.fitRhythm(row -> column.ofRow()[row] == process));
            }
        }
        model.fitRate();
        return model.expected;
    }

    private void refit(int[] valueOf, double[] factors, IntPredicate isNew) {
        double[] deaths = new double[factors.length];
        double[] predicted = new double[factors.length];
        for (int row : learnt) {
            if (!isNew.test(valueOf[row])) {
                deaths[valueOf[row]] += table.deaths(row);
                predicted[valueOf[row]] += expected[row] / factors[valueOf[row]];
            }
        }
        double[] fitted = factors(deaths, predicted);
        for (int row = 0; row < expected.length; row++) {
            expected[row] *= fitted[valueOf[row]] / factors[valueOf[row]];
        }
        System.arraycopy(fitted, 0, factors, 0, factors.length);
    }

    /** Each hour of the day is learnt without its worst day, so that an incident is not taken for rhythm. */
    private void fitRhythm(IntPredicate among) {
        double[] deathsAt = new double[table.hours];
        double[] predictedAt = new double[table.hours];
        for (int row : learnt) {
            if (among.test(row)) {
                deathsAt[table.hour[row]] += table.deaths(row);
                predictedAt[table.hour[row]] += expected[row];
            }
        }
        double[] deaths = new double[24];
        double[] predicted = new double[24];
        for (int hourOfDay = 0; hourOfDay < 24; hourOfDay++) {
            var worst = new Toll(0, 0);
            for (int hour = hourOfDay; hour < table.hours; hour += 24) {
                var toll = new Toll(deathsAt[hour], predictedAt[hour]);
                deaths[hourOfDay] += toll.deaths();
                predicted[hourOfDay] += toll.expected();
                worst = toll.ratio() > worst.ratio() ? toll : worst;
            }
            if (worst.expected() < predicted[hourOfDay]) {
                deaths[hourOfDay] -= worst.deaths();
                predicted[hourOfDay] -= worst.expected();
            }
        }
        double[] factors = factors(deaths, predicted);
        for (int row = 0; row < expected.length; row++) {
            expected[row] *= among.test(row) ? factors[table.hour[row] % 24] : 1;
        }
    }

    private void fitRate() {
        // Half a death, so that a spotless history does not call every death impossible.
        double deaths = 0.5;
        double predicted = 1;
        for (int row : learnt) {
            deaths += table.deaths(row);
            predicted += expected[row];
        }
        for (int row = 0; row < expected.length; row++) {
            expected[row] *= deaths / predicted;
        }
    }

    /**
     * How much more each value died than the others. The ratios are drawn towards 1 by as much as their spread is only
     * chance, which is read from how far their chi-squared exceeds its degrees of freedom.
     */
    private static double[] factors(double[] deaths, double[] predicted) {
        double total = Arrays.stream(deaths).sum();
        double[] factors = ones(deaths.length);
        if (total < 1) {
            return factors;
        }
        double scale = total / Arrays.stream(predicted).sum();
        double beyondChance = 1;
        for (int value = 0; value < deaths.length; value++) {
            double expected = scale * predicted[value];
            beyondChance += expected > 0 ? Math.pow(deaths[value] - expected, 2) / expected - 1 : 0;
        }
        if (beyondChance > 0) {
            double weight = Math.max(1, total / beyondChance);
            Arrays.setAll(factors, value -> new Toll(deaths[value], scale * predicted[value]).ratioDrawnTo(1, weight));
        }
        return factors;
    }

    private static double[] ones(int count) {
        double[] ones = new double[count];
        Arrays.fill(ones, 1);
        return ones;
    }
}
