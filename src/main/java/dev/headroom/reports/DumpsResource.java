package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.dumps.DumpComposition;
import dev.headroom.dumps.DumpCompositions;
import dev.headroom.dumps.DumpStatus;
import dev.headroom.dumps.Dumps;
import dev.headroom.http.Refusal;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}")
@Tag(name = "Heap dumps")
class DumpsResource {
    private final Dumps dumps;
    private final DumpCompositions compositions;
    private final Clock clock;

    DumpsResource(Dumps dumps, DumpCompositions compositions, Clock clock) {
        this.dumps = dumps;
        this.compositions = compositions;
        this.clock = clock;
    }

    @Operation(summary = "Uploaded dumps, newest first")
    @GetMapping("/heap-dumps")
    @Report({
        "status: `queued`, `analysing`, `done` or `failed`",
        "sessionId: One session's dumps",
        "limit: Dumps a page, up to 1000. Default: 50",
        "cursor: The `next` of the page before"
    })
    Dumps.DumpList dumps(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        DumpStatus status = status(parameters.text("status"));
        String sessionId = parameters.text("sessionId");
        int limit = parameters.integer("limit", 1, 1000, 50);
        String cursor = parameters.text("cursor");
        return dumps.list(parameters.query(app, clock.instant()), status, sessionId, limit, cursor);
    }

    @Operation(summary = "One dump's status, and then its error or its analysis")
    @GetMapping("/heap-dumps/{id}")
    Dumps.DumpDetail dump(App app, @PathVariable String id, HttpServletRequest request) {
        new Parameters(request).end();
        return dumps.detail(app, id);
    }

    @Operation(summary = "What fills the heap, across dumps: retainers, caches, large objects and bitmaps")
    @GetMapping("/heap-composition")
    @Report("limit: Retainers and caches a group, up to 100. Default: " + DumpCompositions.LISTED)
    Answer<DumpComposition> composition(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        int limit = parameters.integer("limit", 0, 100, DumpCompositions.LISTED);
        Query query = parameters.query(app, clock.instant());
        return Answer.of(query, 0, compositions.groups(query, limit));
    }

    private static @Nullable DumpStatus status(@Nullable String label) {
        if (label != null && !label.matches("queued|analysing|done|failed")) {
            throw Refusal.badRequest("status takes queued, analysing, done or failed, not '" + label + "'.");
        }
        return label == null ? null : DumpStatus.valueOf(label.toUpperCase(Locale.ROOT));
    }
}
