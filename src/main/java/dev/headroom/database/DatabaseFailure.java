package dev.headroom.database;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Why a statement failed, by its SQLSTATE. Only some failures pass if the same is tried again. */
public enum DatabaseFailure {
    /** No connection could be had, or it broke, or the server is stopping. */
    UNREACHABLE,
    /** A standby, or a primary that a failover has demoted. */
    READ_ONLY,
    /** The server has run out of disk, memory or connections. */
    EXHAUSTED,
    /** A lock was not to be had in time, or two transactions collided. */
    CONTENDED,
    /** The statement ran out of time, or was cancelled. */
    CANCELLED,
    /** A row has no partition. PostgreSQL reports a failed check constraint alike. */
    NO_PARTITION,
    /** A number, time or text that its column can't hold. */
    VALUE_OUT_OF_RANGE,
    /** One result was more than the driver may hold. */
    RESULT_TOO_LARGE,
    /** A mistake in the statement, the schema or the user's privileges. */
    FAULT;

    /** Empty where the database is not the cause. */
    public static Optional<DatabaseFailure> of(Throwable failure) {
        List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
        if (causes.stream().anyMatch(OutOfMemoryError.class::isInstance)) {
            // The driver passes off this process's lack of memory as the server's.
            return Optional.empty();
        }
        if (causes.stream().anyMatch(SQLTransientConnectionException.class::isInstance)) {
            // The pool has no connection to give, whatever the reason.
            return Optional.of(UNREACHABLE);
        }
        return causes.stream()
                .filter(SQLException.class::isInstance)
                .reduce((outer, inner) -> inner)
                .map(first -> ofState((SQLException) first));
    }

    public boolean caused(Throwable failure) {
        return of(failure).equals(Optional.of(this));
    }

    /** Whether every other write would fail alike for now. */
    public boolean isOutage() {
        return this == UNREACHABLE || this == READ_ONLY || this == EXHAUSTED;
    }

    private static DatabaseFailure ofState(SQLException failure) {
        String state = failure.getSQLState();
        if (state == null || state.length() != 5) {
            // The pool's own, about a broken connection that it has closed.
            return UNREACHABLE;
        }
        if (String.valueOf(failure.getMessage()).contains("maxResultBuffer")) {
            // The driver gives this the state of a broken connection.
            return RESULT_TOO_LARGE;
        }
        return switch (state) {
            case "25006" -> READ_ONLY;
            case "55P03", "40001", "40P01" -> CONTENDED;
            case "57014" -> CANCELLED;
            case "23514" -> NO_PARTITION;
            case "22001", "22003", "22008", "22021", "22P05" -> VALUE_OUT_OF_RANGE;
            // The session idled too long, or its database is gone or takes no connections.
            case "25P03", "3D000", "55000" -> UNREACHABLE;
            default ->
                switch (state.substring(0, 2)) {
                    // The classes of connection, sign-in, operator intervention and system errors.
                    case "08", "28", "57", "58" -> UNREACHABLE;
                    case "53" -> EXHAUSTED;
                    default -> FAULT;
                };
        };
    }
}
