package dev.headroom.http;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.database.DatabaseFailure;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.springframework.beans.TypeMismatchException;
import org.springframework.http.HttpStatus;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.resource.NoResourceFoundException;
import org.springframework.web.util.DisconnectedClientHelper;
import tools.jackson.core.JacksonException;

/** Turns whatever a controller throws into problem details. */
@RestControllerAdvice
class Problems {
    @ExceptionHandler(Exception.class)
    void answer(Exception failure, HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (response.isCommitted()) {
            return;
        }
        if (failure instanceof ErrorResponse known) {
            known.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
        }
        response.resetBuffer();
        refusal(failure, request).reply().writeTo(response);
    }

    private static Refusal refusal(Exception failure, HttpServletRequest request) {
        if (failure instanceof NoResourceFoundException) {
            return Refusal.notFound(
                    "There is nothing at " + request.getRequestURI() + ". /swagger-ui.html lists the resources.");
        }
        if (failure instanceof ErrorResponse known) {
            return new Refusal(
                    HttpStatus.valueOf(known.getStatusCode().value()),
                    requireNonNullElse(known.getBody().getDetail(), "The request is not valid."));
        }
        if (failure instanceof HttpMessageNotReadableException) {
            return Refusal.badRequest(
                    failure.getCause() instanceof JacksonException json
                            ? "The body is not the JSON that this call takes: " + json.getOriginalMessage()
                            : "This call needs a JSON body.");
        }
        if (failure instanceof TypeMismatchException mismatch) {
            return Refusal.badRequest(
                    "'" + mismatch.getValue() + "' is not a valid " + mismatch.getPropertyName() + ".");
        }
        if (failure instanceof InvalidParameterException) {
            return Refusal.badRequest("The query string is not valid: " + failure.getMessage());
        }
        // A database that hangs up looks just like a client that does.
        if (DatabaseFailure.of(failure).isEmpty() && DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            return Refusal.badRequest("The connection ended before the request did.");
        }
        return Refusal.of(failure);
    }
}
