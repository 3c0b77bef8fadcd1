package dev.headroom.http;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.DatabaseFailure;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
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

    /** Whether the same request may succeed later. */
    public boolean isTemporary() {
        return status == HttpStatus.SERVICE_UNAVAILABLE;
    }

    /** What to tell the caller about any failure. Clients retry a 503, so only what may pass is one. */
    public static Refusal of(Throwable failure) {
        Refusal known = ExceptionUtils.throwableOfType(failure, Refusal.class);
        if (known != null) {
            return known;
        }
        if (ExceptionUtils.throwableOfType(failure, OutOfMemoryError.class) != null) {
            log.error("A request ran out of memory", failure);
            return unavailable("Headroom ran out of memory. Send the same request again later.");
        }
        DatabaseFailure kind = DatabaseFailure.of(failure).orElse(DatabaseFailure.FAULT);
        if (kind == DatabaseFailure.FAULT) {
            log.error("A request failed", failure);
        } else {
            log.warn("Database failure ({}): {}", kind, ExceptionUtils.getRootCauseMessage(failure));
        }
        String retry = " Send the same request again later.";
        return switch (kind) {
            case UNREACHABLE -> unavailable("The database is unavailable." + retry);
            case READ_ONLY -> unavailable("The database is read-only, as during a failover." + retry);
            case EXHAUSTED -> unavailable("The database is out of disk, memory or connections." + retry);
            case CONTENDED -> unavailable("The database is busy with other work on the same data." + retry);
            case NO_PARTITION -> unavailable("The database has no partition for this time yet." + retry);
            case CANCELLED ->
                unavailable("This took too long, and was cancelled. For a report, ask for a shorter window or add a"
                        + " filter, or raise headroom.reports.timeout.");
            case RESULT_TOO_LARGE ->
                badRequest("The answer is too large for Headroom's memory. Ask for a lower limit or a shorter window.");
            case VALUE_OUT_OF_RANGE -> badRequest("A time, number or text in the request is out of range.");
            case FAULT -> new Refusal(HttpStatus.INTERNAL_SERVER_ERROR, "Headroom failed. Its log has the cause.");
        };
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
