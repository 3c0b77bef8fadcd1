package dev.headroom.audit;

import dev.headroom.apps.App;
import dev.headroom.apps.Apps;
import dev.headroom.query.PageCursor;
import dev.headroom.query.Parameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Apps and access")
class AuditResource {
    private static final String LIMIT = "Default: 50. Up to 1,000";
    private static final String CURSOR = "The `next` of the page before";

    record AuditPage(List<AuditEntry> entries, @Nullable String next) {}

    private final AuditLog log;
    private final Apps apps;

    AuditResource(AuditLog log, Apps apps) {
        this.log = log;
        this.apps = apps;
    }

    @Operation(summary = "Who changed what, newest first, in all apps and in deleted ones")
    @Parameter(name = "limit", in = ParameterIn.QUERY, description = LIMIT, schema = @Schema(type = "integer"))
    @Parameter(name = "cursor", in = ParameterIn.QUERY, description = CURSOR, schema = @Schema(type = "string"))
    @GetMapping("/audit-log")
    AuditPage auditLog(HttpServletRequest request) {
        return page(null, Instant.EPOCH, request);
    }

    @Operation(summary = "Who changed what in an app, newest first")
    @Parameter(name = "limit", in = ParameterIn.QUERY, description = LIMIT, schema = @Schema(type = "integer"))
    @Parameter(name = "cursor", in = ParameterIn.QUERY, description = CURSOR, schema = @Schema(type = "string"))
    @GetMapping("/apps/{app}/audit-log")
    AuditPage appAuditLog(App app, HttpServletRequest request) {
        // Earlier entries are of a deleted app that had the same id.
        return page(app.id(), apps.createdAt(app).truncatedTo(ChronoUnit.MILLIS), request);
    }

    private AuditPage page(@Nullable String appId, Instant from, HttpServletRequest request) {
        var parameters = new Parameters(request);
        int limit = parameters.integer("limit", 1, 1000, 50);
        String cursor = parameters.text("cursor");
        parameters.end();
        List<AuditEntry> found = log.list(appId, from, cursor == null ? null : PageCursor.parse(cursor), limit + 1);
        if (found.size() <= limit) {
            return new AuditPage(found, null);
        }
        AuditEntry last = found.get(limit - 1);
        return new AuditPage(found.subList(0, limit), new PageCursor(last.at(), last.id()).toString());
    }
}
