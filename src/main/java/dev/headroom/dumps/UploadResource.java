package dev.headroom.dumps;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.apps.Caller;
import dev.headroom.discards.Discards;
import dev.headroom.http.BodyReceiver;
import dev.headroom.http.Exchange;
import dev.headroom.http.Refusal;
import dev.headroom.ingest.RateLimits;
import dev.headroom.query.Parameters;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.Clock;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The two doors for a dump: an app's, and a person's. */
@RestController
@Tag(name = "Heap dumps")
class UploadResource {
    /** Describes what both take and answer. */
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @Parameter(in = ParameterIn.QUERY, name = "appVersion", schema = @Schema(type = "string"))
    @Parameter(in = ParameterIn.QUERY, name = "build", schema = @Schema(type = "string"))
    @Parameter(in = ParameterIn.QUERY, name = "growthLimitBytes", schema = @Schema(type = "integer", format = "int64"))
    @Parameter(in = ParameterIn.QUERY, name = "sessionId", schema = @Schema(type = "string"))
    @Parameter(
            in = ParameterIn.QUERY,
            name = "trigger",
            schema = @Schema(allowableValues = {"oom", "limiter", "pressure", "manual"}))
    @RequestBody(
            required = true,
            content =
                    @Content(
                            mediaType = "application/octet-stream",
                            schema = @Schema(type = "string", format = "binary")))
    @ApiResponse(
            responseCode = "202",
            description = "Safe in the queue",
            content = @Content(schema = @Schema(implementation = Uploads.DumpReceipt.class)))
    @interface TakesDump {}

    private final Uploads uploads;
    private final RateLimits rateLimits;
    private final Sessions sessions;
    private final Discards discards;
    private final Clock clock;

    UploadResource(Uploads uploads, RateLimits rateLimits, Sessions sessions, Discards discards, Clock clock) {
        this.uploads = uploads;
        this.rateLimits = rateLimits;
        this.sessions = sessions;
        this.discards = discards;
        this.clock = clock;
    }

    // The unused response parameters tell Spring MVC that these methods answer for themselves.

    @Operation(
            summary =
                    "Upload an .hprof or a Perfetto heap graph with an ingest key. appVersion and growthLimitBytes are required")
    @PostMapping("/api/v1/heap-dumps")
    @TakesDump
    void fromApp(@AuthenticationPrincipal Caller caller, HttpServletRequest request, HttpServletResponse unused)
            throws IOException {
        App app = caller.ingestApp();
        receive(
                app,
                request,
                () -> admit(app, DumpSource.read(new Parameters(request)).complete(), false, request));
    }

    @Operation(summary = "Upload an .hprof or a Perfetto heap graph as a maintainer")
    @PostMapping("/api/v1/apps/{app}/heap-dumps")
    @TakesDump
    void fromMaintainer(App app, HttpServletRequest request, HttpServletResponse unused) throws IOException {
        receive(app, request, () -> {
            DumpSource source = DumpSource.read(new Parameters(request));
            Optional<StoredSession> named =
                    Optional.ofNullable(source.sessionId()).flatMap(id -> sessions.find(app, id));
            return admit(app, named.map(stored -> source.or(stored.session())).orElse(source), true, request);
        });
    }

    private void receive(App app, HttpServletRequest request, Supplier<BodyReceiver> admission) throws IOException {
        Exchange.start(request, Upload.TERMS, admission, refusal -> {
            discards.refused(app, refusal);
            return refusal.reply();
        });
    }

    private Upload admit(App app, DumpSource source, boolean byPerson, HttpServletRequest request) {
        rateLimits.check(app);
        if (requireNonNullElse(request.getContentType(), "")
                .toLowerCase(Locale.ROOT)
                .startsWith("multipart/")) {
            throw new Refusal(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                    "Send the dump itself as the body, not a form: curl --data-binary @FILE, not -F.");
        }
        String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.matches("(?i)identity|(x-)?gzip")) {
            throw new Refusal(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE, "A dump is sent plain or as gzip, not as " + encoding + ".");
        }
        return uploads.begin(app, source, byPerson, request.getContentLengthLong(), clock.instant());
    }
}
