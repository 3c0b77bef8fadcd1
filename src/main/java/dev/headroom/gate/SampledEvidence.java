package dev.headroom.gate;

import java.util.Collection;
import java.util.Set;

/**
 * Peaks from a sample that has extra sessions of rare classes. Those would tilt a figure of several classes, so such a
 * figure comes from the even part of the sample.
 */
record SampledEvidence(PeakTable even, PeakTable all) implements Evidence {
    @Override
    public Set<String> deviceClasses() {
        return all.deviceClasses();
    }

    @Override
    public Ratio ratio(Collection<String> deviceClasses, Thresholds thresholds) {
        return tableFor(deviceClasses).ratio(deviceClasses, thresholds);
    }

    @Override
    public Reading reading(Collection<String> deviceClasses, Side side) {
        return tableFor(deviceClasses).reading(deviceClasses, side);
    }

    private PeakTable tableFor(Collection<String> deviceClasses) {
        return deviceClasses.size() == 1 || even.deviceClasses().isEmpty() ? all : even;
    }
}
