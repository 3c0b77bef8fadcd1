package dev.headroom.audit;

import dev.headroom.apps.Caller;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Logs every call that is no read, whichever controller takes it. Telemetry, which comes with an ingest key, is no
 * change.
 *
 * <p>The entry is written before the call runs. So if the log can't be written, nothing changes, and a replica that
 * dies midway leaves an entry without a status. A call that is refused changed nothing, and its entry is withdrawn.
 */
@Component
class Auditor implements HandlerInterceptor, WebMvcConfigurer {
    static final String CALL = AuditedCall.class.getName();

    private static final Logger log = LoggerFactory.getLogger(Auditor.class);
    private static final Set<String> READS = Set.of("GET", "HEAD", "OPTIONS");

    private final AuditLog entries;
    private final Clock clock;

    Auditor(AuditLog entries, Clock clock) {
        this.entries = entries;
        this.clock = clock;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).excludePathPatterns("/api/v1/sign-in", "/error");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod
                && !READS.contains(request.getMethod())
                && request.getUserPrincipal() instanceof Authentication known
                && known.getPrincipal() instanceof Caller caller
                && caller.app() == null) {
            var call = new AuditedCall(caller, request);
            entries.save(call.entry(now(), null));
            request.setAttribute(CALL, call);
        }
        return true;
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        if (request.getAttribute(CALL) instanceof AuditedCall call) {
            if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(new AfterUpload(() -> conclude(call, response.getStatus())));
            } else {
                conclude(call, response.getStatus());
            }
        }
    }

    private void conclude(AuditedCall call, int status) {
        try {
            if (HttpStatus.Series.resolve(status) == HttpStatus.Series.CLIENT_ERROR) {
                entries.withdraw(call.id());
            } else {
                entries.save(call.entry(now(), status));
            }
        } catch (RuntimeException e) {
            log.warn("The audit log's entry {} stays without its status, {}: {}", call.id(), status, e.toString());
        }
    }

    /** As exact as a page's cursor. */
    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    /** An upload is answered after its controller has returned. However it ends, it completes. */
    private record AfterUpload(Runnable conclusion) implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) {
            conclusion.run();
        }

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}
