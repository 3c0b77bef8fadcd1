package dev.headroom.recaps;

import java.io.IOException;

/** The figures of some rows. Cells add up, in any order, to what one cell of all their rows would hold. */
public interface RecapCell {
    void writeTo(RecapOutput out) throws IOException;

    /** Adds what {@link #writeTo} wrote. */
    void addFrom(RecapInput in) throws IOException;
}
