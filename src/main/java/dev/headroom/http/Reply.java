package dev.headroom.http;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;

/** A whole response, for the code that answers outside Spring MVC. */
@SuppressWarnings("ArrayRecordComponent") // Written out once, and never compared.
public record Reply(int status, String contentType, byte[] body) {
    private static final String RETRY_SECONDS = "5";

    /**
     * A proxy or a gateway refuses requests too, and may do so with problem details just like Headroom's. Clients give
     * up on a batch only where this header shows that Headroom itself has seen it.
     */
    private static final String REFUSED_BY = "Refused-By";

    public static Reply json(Object answer) {
        return json(HttpStatus.OK, answer);
    }

    public static Reply json(HttpStatus status, Object answer) {
        return new Reply(
                status.value(),
                MediaType.APPLICATION_JSON_VALUE,
                JsonMapper.shared().writeValueAsBytes(answer));
    }

    /** Only fills the response's buffer, so a client that doesn't read can't block the calling thread. */
    public void writeTo(HttpServletResponse response) throws IOException {
        response.setStatus(status);
        response.setContentType(contentType);
        if (status >= 400) {
            response.setHeader(REFUSED_BY, "Headroom");
        }
        if (status == 429 || status == 503) {
            response.setHeader(HttpHeaders.RETRY_AFTER, RETRY_SECONDS);
        } else if (status == 401) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        if (body.length >= response.getBufferSize()) {
            response.setBufferSize(body.length + 1);
        }
        response.getOutputStream().write(body);
    }
}
