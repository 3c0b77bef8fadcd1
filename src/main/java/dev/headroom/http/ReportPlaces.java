package dev.headroom.http;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.springframework.http.HttpStatus;

/**
 * Decides which reports run, and which wait.
 *
 * <p>Half of the places are open to any report. The other half is kept for a reader who has nothing running for the
 * app that it asks about, and no one app or reader gets the last. So however many reports one reader asks of one app,
 * it holds half, and everybody else still starts at once.
 */
final class ReportPlaces {
    /** Each waiting report holds one of the web server's 200 threads. */
    private static final int MOST_WAITING = 120;

    private static final int MOST_WAITING_OF_ONE = 40;
    private static final long CHECK_MILLIS = 250;

    /** One request's claim on a place. */
    final class Ticket implements AutoCloseable {
        private final String app;
        private final String reader;

        private Ticket(String app, String reader) {
            this.app = app;
            this.reader = reader;
        }

        @Override
        public void close() {
            leave(this);
        }

        private boolean sameApp(Ticket other) {
            return app.equals(other.app);
        }

        private boolean sameReader(Ticket other) {
            return reader.equals(other.reader);
        }

        private boolean sameAppAndReader(Ticket other) {
            return sameApp(other) && sameReader(other);
        }
    }

    private final int places;
    private final List<Ticket> running = new ArrayList<>();
    private final List<Ticket> waiting = new ArrayList<>();

    ReportPlaces(int places) {
        this.places = places;
    }

    /** Waits for a place. Refuses if too many wait already, or once {@code givenUp} holds. */
    synchronized Ticket enter(String app, String reader, BooleanSupplier givenUp) throws InterruptedException {
        var ticket = new Ticket(app, reader);
        if (!mayStart(ticket) && !mayWait(ticket)) {
            throw new Refusal(
                    HttpStatus.TOO_MANY_REQUESTS, "Too many reports are waiting to run. Ask for this one again later.");
        }
        waiting.add(ticket);
        try {
            startWhatMay();
            while (!running.contains(ticket)) {
                if (givenUp.getAsBoolean()) {
                    throw Refusal.unavailable("Other reports kept this one waiting too long. Ask for it again later.");
                }
                wait(CHECK_MILLIS);
            }
            return ticket;
        } catch (RuntimeException | InterruptedException e) {
            leave(ticket);
            throw e;
        }
    }

    private synchronized void leave(Ticket ticket) {
        waiting.remove(ticket);
        running.remove(ticket);
        startWhatMay();
    }

    private void startWhatMay() {
        for (Ticket ticket : List.copyOf(waiting)) {
            if (mayStart(ticket)) {
                waiting.remove(ticket);
                running.add(ticket);
                notifyAll();
            }
        }
    }

    private boolean mayStart(Ticket ticket) {
        return running.size() < places / 2
                || (running.size() < places
                        && running.stream().noneMatch(ticket::sameAppAndReader)
                        && count(running, ticket::sameApp) < places - 1
                        && count(running, ticket::sameReader) < places - 1);
    }

    /** A team may share one token, so a reader's queue for one app leaves it room for another. */
    private boolean mayWait(Ticket ticket) {
        return waiting.size() < MOST_WAITING
                && count(waiting, ticket::sameAppAndReader) < MOST_WAITING_OF_ONE
                && count(waiting, ticket::sameApp) < 2 * MOST_WAITING_OF_ONE
                && count(waiting, ticket::sameReader) < 2 * MOST_WAITING_OF_ONE;
    }

    private static long count(List<Ticket> tickets, Predicate<Ticket> condition) {
        return tickets.stream().filter(condition).count();
    }
}
