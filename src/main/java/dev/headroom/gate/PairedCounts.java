package dev.headroom.gate;

import java.util.Collection;

/** Both versions, among sessions that are alike. */
record PairedCounts(DeathCounts baseline, DeathCounts candidate) {
    static final PairedCounts EMPTY = new PairedCounts(DeathCounts.NONE, DeathCounts.NONE);

    static PairedCounts sum(Collection<PairedCounts> cells) {
        return cells.stream().reduce(EMPTY, PairedCounts::plus);
    }

    PairedCounts plus(PairedCounts other) {
        return new PairedCounts(baseline.plus(other.baseline), candidate.plus(other.candidate));
    }

    boolean hasBoth() {
        return baseline.sessions() > 0 && candidate.sessions() > 0;
    }

    long deaths() {
        return baseline.oomSessions() + candidate.oomSessions();
    }

    long sessions() {
        return baseline.sessions() + candidate.sessions();
    }

    /** How much its sessions can tell about a ratio. The smaller side decides. */
    double weight() {
        return hasBoth() ? (double) baseline.sessions() * candidate.sessions() / sessions() : 0;
    }
}
