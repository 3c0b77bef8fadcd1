package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The batch that is being recorded. Each event goes to its file at once, so a process that is killed loses nothing:
 * the system lifts the file's lock, and it is a batch like any other. The next file is opened before this one is let
 * go, so that a crash finds one open, except after a {@link #release}.
 */
final class Journal {
    /** Well below the server's 5,000 events and 4 MiB, however long the events are. */
    static final int MAX_EVENTS = 1_000;

    private final Session session;
    private @Nullable SpoolFile file;
    private int events;
    private int notedAttributes;
    private boolean started;
    private boolean closed;

    Journal(Session session) {
        this.session = session;
    }

    synchronized void append(Line event) throws IOException {
        if (events >= MAX_EVENTS) {
            seal();
        }
        appendAtCrash(event);
    }

    /** Allocates nothing, once a file is open. */
    synchronized void appendAtCrash(Line event) throws IOException {
        open();
        if (file != null) {
            event.appendTo(file);
            events++;
        }
    }

    /** Writes the head again if it has gained attributes, so that they arrive even if no other event follows. */
    synchronized void noteAttributes() throws IOException {
        int count = session.attributes.count();
        if (count != notedAttributes && session.isSampled()) {
            notedAttributes = count;
            append(session.head());
        }
    }

    /** Makes sure that the session is on disk, and so will be counted. */
    synchronized void open() throws IOException {
        if (file == null && !closed) {
            file = next();
        }
    }

    /** Hands the events so far to the senders. */
    synchronized void seal() throws IOException {
        SpoolFile full = file;
        if (full == null || events == 0) {
            return;
        }
        try {
            file = next();
        } catch (IOException e) {
            // On a full disk, sending this file is what makes room. The next event tries again.
            file = null;
            Log.failed(e);
        }
        events = 0;
        full.close();
    }

    /** Hands the events so far to the senders, and holds no file until the next event. */
    synchronized void release() throws IOException {
        SpoolFile last = file;
        file = null;
        events = 0;
        if (last != null) {
            last.close();
        }
    }

    synchronized void close() throws IOException {
        closed = true;
        release();
    }

    private SpoolFile next() throws IOException {
        String head = session.head().toString();
        String opening = started ? head : head + Line.of(Line.START).end();
        SpoolFile next = session.spool.create(UUID.randomUUID(), Spool.BATCH, opening.getBytes(UTF_8));
        started = true;
        return next;
    }
}
