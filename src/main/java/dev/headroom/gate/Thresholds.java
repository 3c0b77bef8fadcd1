package dev.headroom.gate;

/**
 * How strict the gate is.
 *
 * @param tolerance how much worse a passing candidate may be: 0.2 is 20%
 * @param minEffect how much worse a failing candidate must look
 * @param floor a share of sessions. A rate of deaths that is surely below it passes, whatever the baseline's
 */
record Thresholds(double tolerance, double minEffect, double floor) {
    static final Thresholds DEFAULT = new Thresholds(0.2, 0.1, 0.001);
}
