package dev.headroom.database;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One report's use of the database, on the thread that began it. Another thread can cancel it. */
public final class Reading implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Reading.class);
    private static final ThreadLocal<@Nullable Reading> CURRENT = new ThreadLocal<>();

    private final HikariDataSource pool;
    private final ReceivedBytes received;
    private final @Nullable Helpers helpers;
    private @Nullable Connection borrowed;
    private volatile boolean cancelled;

    /** A helper has a reading of its own, which shares the report's bytes and helpers. It brings its connection. */
    Reading(HikariDataSource pool, ReceivedBytes received, @Nullable Helpers helpers, @Nullable Connection borrowed) {
        this.borrowed = borrowed;
        this.pool = pool;
        this.received = received;
        this.helpers = helpers;
        CURRENT.set(this);
    }

    static @Nullable Reading current() {
        return CURRENT.get();
    }

    /** Ends the statement that runs, and fails all later ones. One that was just setting out needs another call. */
    public void cancel() {
        cancelOnThread();
        if (helpers != null) {
            helpers.cancel();
        }
    }

    void cancelOnThread() {
        // The thread may hold the monitor while it waits for room, which only this ends.
        cancelled = true;
        cancelStatement();
    }

    private synchronized void cancelStatement() {
        try {
            if (borrowed != null && !borrowed.isClosed()) {
                borrowed.unwrap(PGConnection.class).cancelQuery();
            }
        } catch (SQLException e) {
            log.warn("A report's statement could not be cancelled: {}", e.toString());
        }
    }

    /** Whether it has the one turn for a report that has read much, until it is closed. */
    public boolean isLarge() {
        return received.isLarge();
    }

    /** It may be called again. */
    @Override
    public void close() {
        if (helpers != null) {
            helpers.dismiss();
        }
        received.release();
        leaveThread();
    }

    @Nullable
    Helpers helpers() {
        return helpers;
    }

    /** Gives back the connection. */
    synchronized void leaveThread() {
        CURRENT.remove();
        try (Connection connection = borrowed) {
            borrowed = null;
            if (connection != null && cancelled) {
                // The server may act on a cancellation late, and would then end the next report's statement.
                pool.evictConnection(connection);
            }
        } catch (SQLException e) {
            log.debug("A report's connection was already broken", e);
        }
    }

    /** Always the same one. Closing it does nothing. */
    synchronized Connection connection() throws SQLException {
        if (cancelled) {
            throw cancellation();
        }
        if (borrowed == null) {
            borrowed = pool.getConnection();
        }
        return new SingleConnectionDataSource(borrowed, true).getConnection();
    }

    void received(int bytes) throws IOException {
        received.add(bytes);
        try {
            while (!received.awaitRoom()) {
                if (cancelled) {
                    throw new IOException(cancellation());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private static SQLException cancellation() {
        return new SQLException("The report was cancelled", PSQLState.QUERY_CANCELED.getState());
    }
}
