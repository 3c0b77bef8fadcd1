package dev.headroom.gate;

import java.util.Collection;

/** Both releases' counts, among sessions that are alike. */
record PairedCounts(DeathCounts baseline, DeathCounts candidate) {
    static final PairedCounts EMPTY = new PairedCounts(DeathCounts.NONE, DeathCounts.NONE);

    static PairedCounts sum(Collection<PairedCounts> pairs) {
        return pairs.stream().reduce(EMPTY, PairedCounts::plus);
    }

    PairedCounts plus(PairedCounts other) {
        return new PairedCounts(baseline.plus(other.baseline), candidate.plus(other.candidate));
    }

    DeathCounts of(Side side) {
        return side == Side.BASELINE ? baseline : candidate;
    }

    boolean hasBoth() {
        return baseline.sessions() > 0 && candidate.sessions() > 0;
    }

    /**
     * How much its sessions can tell about a ratio, whose variance is the sum of the two sides': the smaller decides.
     */
    double weight() {
        return hasBoth() ? 1 / (1.0 / baseline.sessions() + 1.0 / candidate.sessions()) : 0;
    }

    RateRatio.Split split() {
        return new RateRatio.Split(baseline.sessions(), baseline.deaths(), candidate.sessions(), candidate.deaths());
    }
}
