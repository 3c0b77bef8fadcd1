package dev.headroom.reports;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.apps.App;
import dev.headroom.causes.Causes;
import dev.headroom.dumps.DumpComparisons;
import dev.headroom.dumps.DumpComposition;
import dev.headroom.dumps.DumpCompositions;
import dev.headroom.dumps.DumpStatus;
import dev.headroom.dumps.DumpTrees;
import dev.headroom.dumps.Dumps;
import dev.headroom.http.Refusal;
import dev.headroom.query.Dimension;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}")
@Tag(name = "Heap dumps")
class DumpsResource {
    /** {@code death} is there if the dump stands for one. */
    record ExplainedDump(@JsonUnwrapped Dumps.DumpDetail dump, Causes.@Nullable CauseOfDeath death) {}

    private final Dumps dumps;
    private final DumpCompositions compositions;
    private final DumpComparisons comparisons;
    private final DumpTrees trees;
    private final Clock clock;
    private final Causes causes;

    DumpsResource(
            Dumps dumps,
            DumpCompositions compositions,
            DumpComparisons comparisons,
            DumpTrees trees,
            Clock clock,
            Causes causes) {
        this.dumps = dumps;
        this.compositions = compositions;
        this.comparisons = comparisons;
        this.trees = trees;
        this.clock = clock;
        this.causes = causes;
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
    ExplainedDump dump(App app, @PathVariable String id, HttpServletRequest request) {
        new Parameters(request).end();
        Dumps.DumpDetail detail = dumps.detail(app, id);
        return new ExplainedDump(detail, causes.ofDump(app, detail.dump().id()).orElse(null));
    }

    @Operation(summary = "Delete a dump, with its analysis and the leaks that it reported")
    @DeleteMapping("/heap-dumps/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(App app, @PathVariable String id, HttpServletRequest request) {
        new Parameters(request).end();
        dumps.delete(app, id);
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

    @Operation(summary = "The dominator tree by class, as a mean over the newest 100 dumps")
    @GetMapping("/heap-tree")
    @Report
    DumpTrees.MergedTree tree(App app, HttpServletRequest request) {
        return trees.merged(new Parameters(request).ungroupedQuery(app, clock.instant()));
    }

    @Operation(summary = "What grew between two dumps, or between the dumps of two versions or classes")
    @GetMapping("/heap-comparison")
    @Report({
        "baseline: A dump's id, or a value of the dimension",
        "candidate: The same, for the side that may have grown",
        "by: `dump`, which takes no window or filter, or a dimension such as `deviceClass`. Default: appVersion"
    })
    DumpComparisons.DumpComparison comparison(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        String baseline = parameters.text("baseline");
        String candidate = parameters.text("candidate");
        String by = requireNonNullElse(parameters.text("by"), Dimension.APP_VERSION.label());
        if (baseline == null || candidate == null) {
            throw Refusal.badRequest("baseline and candidate are required, as in ?baseline=8.4.0&candidate=8.4.1.");
        }
        if (by.equals("dump")) {
            parameters.end();
            return comparisons.ofDumps(dumps.get(app, baseline), dumps.get(app, candidate));
        }
        Dimension dimension = Dimension.named(by)
                .orElseThrow(() -> Refusal.badRequest("by takes dump or a dimension, not '" + by + "'."));
        Query query = parameters.ungroupedQuery(app, clock.instant());
        if (query.names(dimension)) {
            throw Refusal.badRequest("baseline and candidate choose the " + by + ". Leave out the filter on it.");
        }
        return comparisons.ofGroups(query, dimension, baseline, candidate);
    }

    private static @Nullable DumpStatus status(@Nullable String label) {
        if (label != null && !label.matches("queued|analysing|done|failed")) {
            throw Refusal.badRequest("status takes queued, analysing, done or failed, not '" + label + "'.");
        }
        return label == null ? null : DumpStatus.valueOf(label.toUpperCase(Locale.ROOT));
    }
}
