package dev.headroom.incidents;

/** Hours of a {@link SessionTable}, from {@code from} up to but not including {@code to}. */
record Stretch(int from, int to) {
    boolean contains(int hour) {
        return hour >= from && hour < to;
    }

    boolean overlaps(Stretch other) {
        return from < other.to && other.from < to;
    }

    /** All the hours before it. */
    Stretch history() {
        return new Stretch(0, from);
    }
}
