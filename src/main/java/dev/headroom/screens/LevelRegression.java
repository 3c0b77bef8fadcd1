package dev.headroom.screens;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;

/**
 * Least squares on sessions whose levels come in stretches, each with a base level and a slope over time of its own.
 *
 * <p>Neither is ever estimated. Taking each stretch's means from its rows removes the base (a fixed effect). Taking
 * most of its trend from them too removes the slope (a random effect), without which a few sessions that leak by the
 * minute would drown all others. The levels of one session are not independent, so the standard errors come from how
 * whole sessions differ (Liang and Zeger's sandwich). Libraries have all this only for dense rows, and a row here has a
 * dozen of some hundred terms.
 *
 * <p>Where the data can't tell two terms apart, penalties decide. They weigh no more than one level among thousands, so
 * elsewhere they change nothing.
 */
final class LevelRegression {
    /** Every term stands for memory that is there. One that is below zero is the last resort. */
    private static final double PENALTY_BELOW_ZERO = 1;

    /** Each round penalises the terms that the one before found below zero. */
    private static final int MAX_ROUNDS = 8;

    /**
     * How far a stretch's own trend is believed: garbage of about 12 MiB over slopes that differ by 4 MiB a minute,
     * squared. The trend of a stretch whose times spread much more than this is taken out whole, and that of a short
     * one hardly.
     */
    private static final double SLOPE_DOUBT = 9;

    /** A level at a time, and the values of those terms that are not zero for it. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record Row(double minutes, double level, int[] terms, double[] values) {
        void addTo(double[] byTerm, double weight) {
            for (int i = 0; i < terms.length; i++) {
                byTerm[terms[i]] += weight * values[i];
            }
        }
    }

    /** A session's rows, in stretches. */
    record Cluster(List<List<Row>> stretches) {}

    private final int size;
    private final List<Cluster> clusters;
    private final DMatrixRMaj products;
    private final DMatrixRMaj levelProducts;
    private final DMatrixRMaj coefficients;
    private final double[] variances;

    /** The rows, less one for each base level. */
    private long comparisons;

    /** Fits at once. {@code penalty} is each term's while it is above zero, and must itself be. */
    LevelRegression(int size, List<Cluster> clusters, IntToDoubleFunction penalty) {
        this.size = size;
        this.clusters = clusters;
        products = new DMatrixRMaj(size, size);
        levelProducts = new DMatrixRMaj(size, 1);
        coefficients = new DMatrixRMaj(size, 1);
        clusters.forEach(cluster -> cluster.stretches().forEach(this::add));
        variances = variances(solve(penalty));
    }

    double coefficient(int term) {
        return coefficients.get(term);
    }

    double standardError(int term) {
        return Math.sqrt(Math.max(0, variances[term]));
    }

    private void add(List<Row> stretch) {
        double[] trend = trend(stretch);
        double[] levels =
                withoutBaseAndSlope(stretch.stream().mapToDouble(Row::level).toArray(), trend);
        double[] sums = new double[size];
        double[] slopes = new double[size];
        for (int r = 0; r < levels.length; r++) {
            Row row = stretch.get(r);
            addSquare(products, row.terms(), row.values(), 1);
            row.addTo(levelProducts.data, levels[r]);
            row.addTo(sums, 1);
            row.addTo(slopes, trend[r]);
        }
        addSquare(products, sums, -1.0 / stretch.size());
        addSquare(products, slopes, -1);
        comparisons += stretch.size() - 1;
    }

    /** A stretch's times around their mean, scaled to a length just under one. */
    private static double[] trend(List<Row> stretch) {
        double[] trend = new double[stretch.size()];
        Arrays.setAll(trend, r -> stretch.get(r).minutes());
        double mean = mean(trend);
        Arrays.setAll(trend, r -> trend[r] - mean);
        double length = Math.sqrt(dot(trend, trend) + SLOPE_DOUBT);
        Arrays.setAll(trend, r -> trend[r] / length);
        return trend;
    }

    private static double[] withoutBaseAndSlope(double[] values, double[] trend) {
        double base = mean(values);
        double slope = dot(values, trend);
        double[] rest = new double[values.length];
        Arrays.setAll(rest, r -> values[r] - base - slope * trend[r]);
        return rest;
    }

    /** Sets the coefficients, and returns the inverse of the penalised products. */
    private DMatrixRMaj solve(IntToDoubleFunction penalty) {
        LinearSolverDense<DMatrixRMaj> solver = LinearSolverFactory_DDRM.chol(size);
        boolean[] belowZero = new boolean[size];
        boolean changed = true;
        for (int round = 0; changed && round < MAX_ROUNDS; round++) {
            DMatrixRMaj penalised = products.copy();
            for (int term = 0; term < size; term++) {
                penalised.add(term, term, belowZero[term] ? PENALTY_BELOW_ZERO : penalty.applyAsDouble(term));
            }
            if (!solver.setA(penalised)) {
                throw new IllegalStateException("Penalised products must be positive definite");
            }
            solver.solve(levelProducts, coefficients);
            changed = false;
            for (int term = 0; term < size; term++) {
                changed |= belowZero[term] != (coefficient(term) < 0);
                belowZero[term] = coefficient(term) < 0;
            }
        }
        var inverse = new DMatrixRMaj(size, size);
        solver.invert(inverse);
        return inverse;
    }

    private double[] variances(DMatrixRMaj inverse) {
        var scoreProducts = new DMatrixRMaj(size, size);
        for (Cluster cluster : clusters) {
            double[] score = new double[size];
            cluster.stretches().forEach(stretch -> addScore(stretch, score));
            addSquare(scoreProducts, score, 1);
        }
        DMatrixRMaj half = CommonOps_DDRM.mult(inverse, scoreProducts, null);
        CommonOps_DDRM.elementMult(half, inverse);
        // Each term that was fitted has drawn the residuals in a little.
        double correction = (double) comparisons / Math.max(1, comparisons - size);
        CommonOps_DDRM.scale(correction, half);
        return CommonOps_DDRM.sumRows(half, null).getData();
    }

    /** Adds how hard a stretch's residuals pull at each term. */
    private void addScore(List<Row> stretch, double[] score) {
        double[] residuals = new double[stretch.size()];
        Arrays.setAll(residuals, i -> residual(stretch.get(i)));
        double[] pulls = withoutBaseAndSlope(residuals, trend(stretch));
        for (int r = 0; r < pulls.length; r++) {
            stretch.get(r).addTo(score, pulls[r]);
        }
    }

    private double residual(Row row) {
        double residual = row.level();
        for (int i = 0; i < row.terms().length; i++) {
            residual -= row.values()[i] * coefficients.data[row.terms()[i]];
        }
        return residual;
    }

    /** Adds a vector's product with itself, at a cost that grows only with its values that are not zero. */
    private void addSquare(DMatrixRMaj sum, double[] vector, double weight) {
        int[] terms = new int[size];
        double[] values = new double[size];
        int count = 0;
        for (int term = 0; term < size; term++) {
            if (vector[term] != 0) {
                terms[count] = term;
                values[count++] = vector[term];
            }
        }
        addSquare(sum, Arrays.copyOf(terms, count), values, weight);
    }

    private void addSquare(DMatrixRMaj sum, int[] terms, double[] values, double weight) {
        for (int i = 0; i < terms.length; i++) {
            int rowStart = terms[i] * size;
            double factor = weight * values[i];
            for (int j = 0; j < terms.length; j++) {
                sum.data[rowStart + terms[j]] += factor * values[j];
            }
        }
    }

    private static double mean(double[] values) {
        double sum = 0;
        for (double value : values) {
            sum += value;
        }
        return sum / values.length;
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }
}
