package dev.headroom.recaps;

import java.io.IOException;

/** The figures of some rows. Cells add up, in any order, to what one cell of all their rows would hold. */
public interface RecapCell {
    void writeTo(RecapOutput out) throws IOException;

    /** Adds what {@link #writeTo} wrote. */
    void addFrom(RecapInput in) throws IOException;

    /** Roughly the memory that it takes, and its readers will, for the sessions that it lists one by one. */
    default long listedBytes() {
        return 0;
    }
}
