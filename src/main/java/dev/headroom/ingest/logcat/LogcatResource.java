package dev.headroom.ingest.logcat;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.http.Places;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.leaks.LeakSignature;
import dev.headroom.logcat.LogcatReader;
import dev.headroom.logcat.LogcatSummary;
import dev.headroom.mappings.Mappings;
import dev.headroom.mappings.Restorer;
import dev.headroom.query.Parameters;
import dev.headroom.releases.Build;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.Session;
import dev.headroom.text.UnreadableTextException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Ingest")
class LogcatResource {
    private static final int MAX_UPLOADS = 3;
    private static final int MAX_UPLOADS_PER_APP = 2;
    private static final long MAX_BYTES = 2L << 30;

    private final Places uploads = new Places(MAX_UPLOADS, MAX_UPLOADS_PER_APP);
    private final LogcatSessions sessions;
    private final Mappings mappings;
    private final Clock clock;

    LogcatResource(LogcatSessions sessions, Mappings mappings, Clock clock) {
        this.mappings = mappings;
        this.sessions = sessions;
        this.clock = clock;
    }

    @Operation(
            summary = "Read a logcat file: a session and a summary for each process",
            requestBody =
                    @RequestBody(
                            required = true,
                            content =
                                    @Content(
                                            mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE,
                                            schema = @Schema(type = "string", format = "binary"))))
    @Parameter(
            in = ParameterIn.QUERY,
            name = "growthLimitBytes",
            description = "Runtime.maxMemory(). Default: what the log tells")
    @Parameter(in = ParameterIn.QUERY, name = "appVersion", description = "Default: unknown")
    @Parameter(
            in = ParameterIn.QUERY,
            name = "year",
            description = "For lines without one. Default: what the log tells, or the latest that is not in the future")
    @Parameter(
            in = ParameterIn.QUERY,
            name = "zone",
            description = "The device's, as in Europe/Berlin or -08:00. Default: UTC")
    @PostMapping("/api/v1/apps/{app}/logcat")
    LogcatAnswer upload(App app, HttpServletRequest request) throws IOException {
        LogcatOptions options = LogcatOptions.of(new Parameters(request), clock.instant());
        if (request.getContentLengthLong() > MAX_BYTES) {
            throw Refusal.tooLarge("The file is over 2 GiB. Split it.");
        }
        if (!uploads.tryTake(app.number())) {
            throw new Refusal(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "Headroom reads %d logs at once, and %d of one app. Send this one again later."
                            .formatted(MAX_UPLOADS, MAX_UPLOADS_PER_APP));
        }
        try (var spool = new LogcatSpool()) {
            return read(app, request.getInputStream(), options, spool);
        } catch (UnreadableTextException e) {
            throw Refusal.badRequest(requireNonNull(e.getMessage()));
        } finally {
            uploads.leave(app.number());
        }
    }

    private LogcatAnswer read(App app, InputStream file, LogcatOptions options, LogcatSpool spool) throws IOException {
        Restorer names = mappings.restorer(new Build(app.number(), options.appVersion(), null));
        var log = new LogcatContents(spool, trace -> described(names.trace(trace)));
        // Nothing is stored before the end: only there is it known that the file is whole, and whose it is.
        LogcatSummary lines = LogcatReader.read(file, app.id(), options.times(), log);
        var timeline = new LogcatTimeline(log.processes(), lines.correctionMillis(), clock.millis());
        List<Session> found = sessions.settled(app, log.sessions(app.id(), options, timeline));
        boolean isNew = sessions.store(app, found, spool, log.shifts(found));
        return new LogcatAnswer(
                lines.linesUsed(),
                lines.linesSkipped(),
                Stream.concat(lines.warnings().stream(), timeline.warnings().stream())
                        .toList(),
                !isNew,
                log.summaries(found));
    }

    private static LogcatAnswer.LoggedLeak described(LeakTrace trace) {
        return new LogcatAnswer.LoggedLeak(
                LeakSignature.of(trace),
                trace.leakCanarySignature(),
                Text.clipped(trace.leakingClass(), LogcatTally.MAX_TEXT),
                trace.library(),
                1,
                trace.retainedBytes());
    }
}
