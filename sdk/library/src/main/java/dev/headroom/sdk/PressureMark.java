package dev.headroom.sdk;

/** Tells when utilization rises to a mark. A heap that hovers around the mark crosses it once. */
final class PressureMark {
    /** The share of the mark that utilization must fall below before it can cross again. */
    private static final double REARM = 0.9;

    private final double markBytes;
    private boolean above;

    PressureMark(double mark, long growthLimitBytes) {
        markBytes = mark * growthLimitBytes;
    }

    boolean crossedBy(long usedBytes) {
        boolean before = above;
        above = usedBytes >= (before ? markBytes * REARM : markBytes);
        return above && !before;
    }
}
