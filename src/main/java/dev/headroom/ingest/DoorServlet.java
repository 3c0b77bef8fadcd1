package dev.headroom.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.apps.Credentials;
import dev.headroom.http.Exchange;
import dev.headroom.http.MemoryBudget;
import dev.headroom.http.Refusal;
import dev.headroom.http.Reply;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** Serves a {@link Door} straight from the web server. Spring MVC and its filters would cost more than the commit. */
final class DoorServlet extends HttpServlet {
    private final Door door;
    private final Credentials credentials;
    private final RateLimits rateLimits;
    private final MemoryBudget budget;
    private final IngestMeters meters;

    DoorServlet(Door door, Credentials credentials, RateLimits rateLimits, MemoryBudget budget, IngestMeters meters) {
        this.door = door;
        this.credentials = credentials;
        this.rateLimits = rateLimits;
        this.budget = budget;
        this.meters = meters;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String type = mediaType(request);
        Function<Refusal, Reply> refuser = refusal -> meters.answered(door.refuse(refusal, type));
        try {
            if (!request.getMethod().equals("POST")) {
                response.setHeader(HttpHeaders.ALLOW, "POST");
                throw new Refusal(HttpStatus.METHOD_NOT_ALLOWED, "Telemetry is sent with POST.");
            }
            App app = credentials.identify(request).ingestApp();
            rateLimits.check(app);
            door.checkType(type);
            Exchange.start(
                    request,
                    response,
                    budget,
                    body -> door.accept(app, body, type).thenApply(meters::answered),
                    refuser);
        } catch (RuntimeException e) {
            refuser.apply(Refusal.of(e)).writeTo(response);
        }
    }

    private static String mediaType(HttpServletRequest request) {
        String header = requireNonNullElse(request.getContentType(), "");
        int end = header.indexOf(';');
        return (end < 0 ? header : header.substring(0, end)).strip().toLowerCase(Locale.ROOT);
    }
}
