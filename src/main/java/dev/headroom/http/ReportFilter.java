package dev.headroom.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.headroom.database.Pool;
import dev.headroom.database.Pools;
import dev.headroom.database.Reading;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Runs every read of an app's data as a report: in its turn, on a connection for reports, and only for as long as its
 * time lasts and its client waits. It comes after the filters that find out who is asking.
 */
final class ReportFilter extends OncePerRequestFilter {
    private static final PathPattern OF_AN_APP = PathPatternParser.defaultInstance.parse("/api/v1/apps/{app}/**");
    private static final PathPattern OF_THE_FLEET = PathPatternParser.defaultInstance.parse("/metrics/fleet");
    private static final Set<String> READS = Set.of("GET", "HEAD");
    private static final long CHECK_MILLIS = 250;

    private final ReportPlaces places = new ReportPlaces(Pool.REPORTS.size());
    private final ScheduledThreadPoolExecutor watchers =
            new ScheduledThreadPoolExecutor(Pool.REPORTS.size(), new CustomizableThreadFactory("report-watch-"));
    private final Pools pools;
    private final ReportSettings settings;

    ReportFilter(Pools pools, ReportSettings settings) {
        this.pools = pools;
        this.settings = settings;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String app = READS.contains(request.getMethod()) ? subjectOf(request) : null;
        if (app == null) {
            chain.doFilter(request, response);
            return;
        }
        BooleanSupplier hungUp = Hangups.of(request);
        Deadline turnDue = Deadline.in(settings.timeout());
        try (var unused =
                        places.enter(app, request.getRemoteUser(), () -> turnDue.hasPassed() || hungUp.getAsBoolean());
                Reading reading = pools.beginReading(Pool.REPORTS);
                var answer = new WatchedAnswer(response, reading, settings.timeout(), hungUp);
                var spooled = new SpooledAnswer(answer, reading)) {
            ScheduledFuture<?> watch =
                    watchers.scheduleWithFixedDelay(answer::check, CHECK_MILLIS, CHECK_MILLIS, MILLISECONDS);
            try {
                chain.doFilter(request, spooled);
                spooled.send();
                answer.requireWhole();
            } finally {
                watch.cancel(false);
            }
        } catch (Refusal refusal) {
            refusal.reply().writeTo(response);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public void destroy() {
        watchers.shutdownNow();
    }

    /** The app that a path reads, where the fleet counts as one. Null for a path that is no report. */
    private static @Nullable String subjectOf(HttpServletRequest request) {
        PathContainer path = RequestPath.parse(request.getRequestURI(), request.getContextPath())
                .pathWithinApplication();
        if (OF_THE_FLEET.matches(path)) {
            return OF_THE_FLEET.getPatternString();
        }
        PathPattern.PathMatchInfo match = OF_AN_APP.matchAndExtract(path);
        return match == null ? null : match.getUriVariables().get("app");
    }
}
