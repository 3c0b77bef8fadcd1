package dev.headroom.gate;

import java.util.Collection;

/** Both versions, among sessions that are alike. */
record Cell(Counts baseline, Counts candidate) {
    static final Cell EMPTY = new Cell(Counts.NONE, Counts.NONE);

    static Cell sum(Collection<Cell> cells) {
        return cells.stream().reduce(EMPTY, Cell::plus);
    }

    Cell plus(Cell other) {
        return new Cell(baseline.plus(other.baseline), candidate.plus(other.candidate));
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
