package dev.headroom.http;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/** Tells whether the client of a GET has hung up. The servlet API shows that only once the answer is being written. */
final class Hangups extends ValveBase {
    private static final String CONNECTION = Hangups.class.getName();

    Hangups() {
        super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        if (!request.getMethod().equals("POST")) {
            request.setAttribute(CONNECTION, request.getCoyoteRequest());
        }
        getNext().invoke(request, response);
    }

    /** Any one thread may ask the result, until the answer begins. */
    static BooleanSupplier of(ServletRequest request) {
        var connection = (org.apache.coyote.Request) requireNonNull(request.getAttribute(CONNECTION));
        // Tomcat counts the stream's end as one byte, each time it is asked. Real bytes are either the request's body,
        // or those of the next request, which are more than one.
        return () -> connection.isFinished() && hasOneByte(connection) && hasOneByte(connection);
    }

    /** Tries a read that does not block. */
    private static boolean hasOneByte(org.apache.coyote.Request connection) {
        connection.action(ActionCode.AVAILABLE, true);
        return connection.getAvailable() == 1;
    }
}
