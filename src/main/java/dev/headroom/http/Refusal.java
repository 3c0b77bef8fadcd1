package dev.headroom.http;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.transaction.TransactionException;
import tools.jackson.databind.json.JsonMapper;

/** A request that Headroom won't serve, with a cause that the caller can act on. */
public final class Refusal extends RuntimeException {
    private static final Logger log = LoggerFactory.getLogger(Refusal.class);

    private final HttpStatus status;

    public Refusal(HttpStatus status, String cause) {
        super(cause, null, false, false);
        this.status = status;
    }

    public static Refusal badRequest(String cause) {
        return new Refusal(HttpStatus.BAD_REQUEST, cause);
    }

    public static Refusal notFound(String cause) {
        return new Refusal(HttpStatus.NOT_FOUND, cause);
    }

    public static Refusal tooLarge(String cause) {
        return new Refusal(HttpStatus.CONTENT_TOO_LARGE, cause);
    }

    public static Refusal unavailable(String cause) {
        return new Refusal(HttpStatus.SERVICE_UNAVAILABLE, cause);
    }

    /** What to tell the caller about any failure. Database trouble is a 503, so that clients retry. */
    public static Refusal of(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal refusal) {
                return refusal;
            }
            if (cause instanceof DataAccessException
                    || cause instanceof TransactionException
                    || cause instanceof SQLException) {
                log.warn(
                        "Database failure: {}",
                        NestedExceptionUtils.getMostSpecificCause(cause).toString());
                return unavailable("The database is unavailable. Send the same request again later.");
            }
        }
        log.error("A request failed", failure);
        return new Refusal(HttpStatus.INTERNAL_SERVER_ERROR, "Headroom failed. Its log has the cause.");
    }

    public HttpStatus status() {
        return status;
    }

    public String detail() {
        return requireNonNull(getMessage());
    }

    /** As RFC 9457 problem details. */
    public Reply reply() {
        record Problem(String type, String title, int status, String detail) {}
        var problem = new Problem("about:blank", status.getReasonPhrase(), status.value(), detail());
        return new Reply(
                status.value(),
                MediaType.APPLICATION_PROBLEM_JSON_VALUE,
                JsonMapper.shared().writeValueAsBytes(problem));
    }
}
