package dev.headroom.database;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * One report's use of the database, on the thread that began it. Another thread can cancel it.
 *
 * <p>It also keeps answers within the heap. An answer is made of what the database sent, so those bytes are counted as
 * they arrive. Every report may read a little. One that reads more waits, with the rest of its rows still in the
 * database, until it is the only large one, and stays that until its answer is sent.
 */
public final class Reading implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Reading.class);
    private static final ThreadLocal<@Nullable Reading> CURRENT = new ThreadLocal<>();
    static final long SMALL_BYTES = Runtime.getRuntime().maxMemory() / 64;

    /** Static, as the heap is. */
    private static final Semaphore LARGE = new Semaphore(1, true);

    private final HikariDataSource pool;
    private @Nullable Connection borrowed;
    private volatile boolean cancelled;
    private long receivedBytes;
    private boolean large;

    Reading(HikariDataSource pool) {
        this.pool = pool;
        CURRENT.set(this);
    }

    static @Nullable Reading current() {
        return CURRENT.get();
    }

    /** Ends the statement that runs, and fails all later ones. One that was just setting out needs another call. */
    public synchronized void cancel() {
        cancelled = true;
        try {
            if (borrowed != null && !borrowed.isClosed()) {
                borrowed.unwrap(PGConnection.class).cancelQuery();
            }
        } catch (SQLException e) {
            log.warn("A report's statement could not be cancelled: {}", e.toString());
        }
    }

    @Override
    public synchronized void close() {
        CURRENT.remove();
        if (large) {
            LARGE.release();
        }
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
        receivedBytes += bytes;
        try {
            while (receivedBytes > SMALL_BYTES && !large) {
                if (cancelled) {
                    throw new IOException(cancellation());
                }
                large = LARGE.tryAcquire(1, TimeUnit.SECONDS);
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
