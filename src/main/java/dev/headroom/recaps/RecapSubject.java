package dev.headroom.recaps;

import dev.headroom.query.Window;

/** One kind of row that has recaps, and the figures that they keep of it. */
public interface RecapSubject<C extends RecapCell> {
    /** As it is stored. */
    String name();

    C newCell();

    /** Adds the app's rows of one hour. The caller has a transaction, so that they can be streamed. */
    void addRows(int app, Window hour, Recap<C> into);

    /** A select of the distinct hours in which the sessions {@code :keys} have rows. */
    String hoursOfSessions();

    /** May drop what only a part of the day would need, once all its hours have been added. */
    default void condense(Recap<C> day) {}
}
