package dev.headroom.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.apps.Credentials;
import dev.headroom.http.Body;
import dev.headroom.http.Exchange;
import dev.headroom.http.Refusal;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** Serves a {@link Door} straight from the web server. Spring MVC and its filters would cost more than the commit. */
final class DoorServlet extends HttpServlet {
    /** A batch is small, so the rest of a refused one is not worth waiting for. */
    private static final Exchange.Terms TERMS = new Exchange.Terms(
            Duration.ofMinutes(1),
            "The request took over a minute. Send it again.",
            Duration.ofSeconds(5),
            new Semaphore(0));

    private final Door door;
    private final Credentials credentials;
    private final RateLimits rateLimits;
    private final LargeBodies largeBodies;
    private final IngestMeters meters;

    DoorServlet(
            Door door, Credentials credentials, RateLimits rateLimits, LargeBodies largeBodies, IngestMeters meters) {
        this.door = door;
        this.credentials = credentials;
        this.rateLimits = rateLimits;
        this.largeBodies = largeBodies;
        this.meters = meters;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String type = mediaType(request);
        AtomicReference<@Nullable App> sender = new AtomicReference<>();
        Exchange.start(request, TERMS, () -> admit(request, response, type, sender::set), refusal -> {
            meters.refused(sender.get(), refusal);
            return meters.answered(door.refuse(refusal, type));
        });
    }

    /** Refuses whatever the headers alone are reason enough for. */
    private Body admit(
            HttpServletRequest request, HttpServletResponse response, String type, Consumer<App> identified) {
        if (!request.getMethod().equals("POST")) {
            response.setHeader(HttpHeaders.ALLOW, "POST");
            throw new Refusal(HttpStatus.METHOD_NOT_ALLOWED, "Telemetry is sent with POST.");
        }
        App app = credentials.identify(request).ingestApp();
        identified.accept(app);
        rateLimits.check(app);
        door.checkType(type);
        return new Body(
                request,
                app.number(),
                body -> largeBodies
                        .read(app, body, () -> door.accept(app, body, type))
                        .thenApply(meters::answered));
    }

    private static String mediaType(HttpServletRequest request) {
        String header = requireNonNullElse(request.getContentType(), "");
        int end = header.indexOf(';');
        return (end < 0 ? header : header.substring(0, end)).strip().toLowerCase(Locale.ROOT);
    }
}
