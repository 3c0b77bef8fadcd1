package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.apps.App;
import dev.headroom.causes.Causes;
import dev.headroom.grouping.Grouper;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.leaks.LeakReach;
import dev.headroom.leaks.LeakTraces;
import dev.headroom.ooms.OomDeaths;
import dev.headroom.ooms.SessionOoms;
import dev.headroom.query.Group;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSearch;
import dev.headroom.query.SessionSql;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.store.EventReader;
import dev.headroom.store.Sessions;
import dev.headroom.store.StoredSession;
import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}/sessions")
@Tag(name = "Sessions")
class SessionsResource {
    /**
     * One page of sessions.
     *
     * @param total over all pages, and there only for {@code counted=true}, {@code leak} or {@code oomKind}
     * @param outOf with {@code share}, the window's and filters' sessions that have a peak, if {@code peakOver} is
     *     asked too
     */
    record SessionList(
            Instant from,
            Instant to,
            @Nullable Long total,
            @Nullable Long outOf,
            @Nullable Double share,
            List<SessionFacts> sessions,
            @Nullable String next) {}

    record Snapshot(
            @JsonUnwrapped HeapSnapshot snapshot, @Nullable Boolean foreground) {}

    record StalledGc(@JsonUnwrapped GcEvent event, long stallMicros) {}

    record SessionDetail(
            @JsonUnwrapped SessionFacts session,
            List<Snapshot> heapSnapshots,
            List<StalledGc> gcEvents,
            List<Oom> ooms,
            List<Exit> exits,
            List<LeakTraces.SessionLeak> leaks,
            Causes.@Nullable CauseOfDeath death,
            @Nullable Integer nextPage) {}

    private final JdbcClient jdbc;
    private final Rollups rollups;
    private final Sessions sessions;
    private final EventReader reader;
    private final LeakTraces traces;
    private final SessionOoms ooms;
    private final Grouper grouper;
    private final Leaks leaks;
    private final Clock clock;
    private final Causes causes;

    SessionsResource(
            JdbcClient jdbc,
            Rollups rollups,
            Sessions sessions,
            EventReader reader,
            LeakTraces traces,
            SessionOoms ooms,
            Grouper grouper,
            Leaks leaks,
            Clock clock,
            Causes causes) {
        this.jdbc = jdbc;
        this.rollups = rollups;
        this.sessions = sessions;
        this.reader = reader;
        this.traces = traces;
        this.ooms = ooms;
        this.grouper = grouper;
        this.leaks = leaks;
        this.clock = clock;
        this.causes = causes;
    }

    @Operation(summary = "Search the sessions that started in the window, newest first")
    @GetMapping
    @Report({
        "active: With true, also those that started earlier and died of an OOM or sent a batch since `from`",
        "sort: `start`, the default, or `activity`, which is the fatal OOM or else the last batch, and is slow in a wide search",
        "installId: One install's sessions",
        "oom: Whether it had a fatal OOM",
        "killed: Whether the system killed it for memory",
        "died: Whether it had a fatal OOM or was killed",
        "minPeak: The least utilization at its peak, as in 0.8",
        "peakOver: A utilization that its peak is above, as in 0.5",
        "counted: With true, only the sessions that join rates, and their `total`",
        "leak: A leak group's signature. It lists those that reported it in the window, whenever they started",
        "oomKind: Those that died of this kind in the window, whenever they started, as `ooms` counts them",
        "oomStack: With `oomKind`, a group's `stackSignature`",
        "oomScreen: With `oomKind`, the `screen` of a group that has no `stackSignature`. Empty for the group without one",
        "limit: Sessions a page, up to 1000. Default: 50",
        "cursor: The `next` of the page before"
    })
    SessionList sessions(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        String leak = parameters.text("leak");
        SessionSearch.Condition oomDeath = oomDeath(parameters);
        boolean active = Boolean.TRUE.equals(parameters.flag("active"));
        String installId = parameters.text("installId");
        Boolean oom = parameters.flag("oom");
        Boolean killed = parameters.flag("killed");
        Boolean died = parameters.flag("died");
        Double minPeak = parameters.decimal("minPeak", 0, 16);
        Double peakOver = parameters.decimal("peakOver", 0, 16);
        boolean counted = Boolean.TRUE.equals(parameters.flag("counted"));
        SessionSearch.Order order = parameters.choice("sort", SessionSearch.Order.START);
        int limit = parameters.integer("limit", 1, 1000, 50);
        String cursor = parameters.text("cursor");
        Query query = parameters.query(app, clock.instant());

        SessionSql rows = counted ? rollups.sessionRows(query) : new SessionSql(jdbc, query);
        if (leak != null || oomDeath != null) {
            grouper.awaitFresh(app.number());
        }
        List<SessionSearch.Condition> reported = new ArrayList<>();
        if (leak != null) {
            reported.add(LeakReach.reportedBySession(leaks.groupOf(app, leak).orElse(leak), query));
        }
        if (oomDeath != null) {
            reported.add(oomDeath);
            rows = rows.ofFleet();
        }
        var criteria = new SessionSearch.Criteria(active, installId, oom, killed, died, minPeak, peakOver, reported);
        var search = new SessionSearch(rows, query, criteria);
        SessionSearch.Page page = search.page(order, limit, cursor);
        Long total = counted || !reported.isEmpty() ? search.total() : null;
        Long outOf = counted && peakOver != null ? sessionsWithPeak(query) : null;
        return new SessionList(
                query.window().from(),
                query.window().to(),
                total,
                outOf,
                total == null || outOf == null || outOf == 0 ? null : Math.min(1, (double) total / outOf),
                page.sessions().stream().map(SessionFacts::of).toList(),
                page.next());
    }

    private static SessionSearch.@Nullable Condition oomDeath(Parameters parameters) {
        OomKind kind = parameters.choice("oomKind", OomKind.class);
        String stack = parameters.text("oomStack");
        String screen = parameters.text("oomScreen");
        if (kind == null && (stack != null || screen != null)) {
            throw Refusal.badRequest("oomStack and oomScreen go with oomKind.");
        }
        return kind == null ? null : OomDeaths.of(kind, stack, screen);
    }

    private long sessionsWithPeak(Query query) {
        return rollups
                .read(
                        query.groupedBy().every(null),
                        List.of(Measure.PEAK),
                        (key, summary) -> summary.of(Measure.PEAK).total())
                .stream()
                .mapToLong(Group::figures)
                .sum();
    }

    @Operation(summary = "One session's events, in time order. Past 50,000 of them, ask for ?page=nextPage")
    @GetMapping("/{id}")
    SessionDetail session(App app, @PathVariable String id, HttpServletRequest request) {
        var parameters = new Parameters(request);
        int number = parameters.integer("page", 0, 1_000_000, 0);
        parameters.end();
        StoredSession session = sessions.find(app, Text.name(id))
                .orElseThrow(() -> Refusal.notFound("There is no session " + id + "."));
        EventReader.Page page = reader.page(session, number);
        Events events = page.events();
        grouper.awaitFresh(app.number());
        return new SessionDetail(
                SessionFacts.of(session),
                events.heapSnapshots().stream()
                        .map(snapshot -> new Snapshot(snapshot, snapshot.foreground()))
                        .toList(),
                events.gcEvents().stream()
                        .map(gc -> new StalledGc(gc, gc.stallMicros()))
                        .toList(),
                number == 0 ? ooms.of(session) : List.of(),
                events.exits(),
                number == 0 ? traces.of(session) : List.of(),
                causes.ofSession(app, session.key()).orElse(null),
                page.more() ? number + 1 : null);
    }
}
