package dev.headroom.benchmark;

import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Session;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** A server under load, and the form in which it takes the workload. A tab marks each gap that mixed.lua fills. */
interface Target extends AutoCloseable {
    String name();

    String url();

    String path();

    default String authorization() {
        return null;
    }

    /** A session's attributes. Up to two gaps take the session's id and the batch's. */
    String head(Session session);

    /** A request's body, with a gap wherever the head goes. */
    String block(Events events);

    /** The body for a batch of {@link PhoneSessions}. It may have {@link PhoneJson}'s gaps near its end. */
    String phoneBatch(Session session, List<HeapSnapshot> snapshots, boolean inColumns);

    /** How many events its queries show, where it can say. */
    OptionalLong visibleEvents();

    @Override
    void close() throws IOException;
}
