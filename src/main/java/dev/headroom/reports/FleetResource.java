package dev.headroom.reports;

import dev.headroom.apps.App;
import dev.headroom.query.Group;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The reports that come from the rollups. */
@RestController
@RequestMapping("/api/v1/apps/{app}")
@Tag(name = "Reports")
class FleetResource {
    private final OomRates oomRates;
    private final MemoryReports memory;
    private final GcReports gc;
    private final Exits exits;
    private final OomShares oomShares;
    private final Answers answers;
    private final Clock clock;

    FleetResource(
            OomRates oomRates,
            MemoryReports memory,
            GcReports gc,
            Exits exits,
            OomShares oomShares,
            Answers answers,
            Clock clock) {
        this.oomRates = oomRates;
        this.memory = memory;
        this.gc = gc;
        this.exits = exits;
        this.oomShares = oomShares;
        this.answers = answers;
        this.clock = clock;
    }

    @Operation(summary = "The share of sessions that die of an OutOfMemoryError, or are killed for memory")
    @GetMapping("/oom-rate")
    @Report("installs: With false, it leaves out the figures of installs, which is quicker over a long window")
    Answer<OomRate> oomRate(App app, HttpServletRequest request) {
        var parameters = new Parameters(request);
        boolean withInstalls = !Boolean.FALSE.equals(parameters.flag("installs"));
        Query query = parameters.query(app, clock.instant());
        return answers.ofGroups(query, withInstalls ? oomRates.ratesWithInstalls(query) : oomRates.rates(query))
                .settlingAt(clock.instant());
    }

    @Operation(summary = "How fatal OOMs divide among kinds and screens, counting an install once a day")
    @GetMapping("/oom-shares")
    @Report
    Answer<OomShares.Shares> oomShares(App app, HttpServletRequest request) {
        return answer(app, request, oomShares::shares);
    }

    @Operation(summary = "Why sessions end, and in which state. Without groupBy, over the whole fleet")
    @GetMapping("/exits")
    @Report
    Answer<Exits.Ended> exits(App app, HttpServletRequest request) {
        Query query = new Parameters(request).query(app, clock.instant(), Parameters.DEFAULT_LENGTH, List.of());
        return answers.ofGroups(query, exits.endings(query)).settlingAt(clock.instant());
    }

    @Operation(summary = "Percentiles of heap use as a share of the growth limit")
    @GetMapping("/heap-utilization")
    @Report
    Answer<MemoryReports.HeapUtilization> heapUtilization(App app, HttpServletRequest request) {
        return answer(app, request, memory::heapUtilization).settlingAt(clock.instant());
    }

    @Operation(summary = "Percentiles of native and anonymous memory")
    @GetMapping("/native-memory")
    @Report
    Answer<MemoryReports.NativeMemory> nativeMemory(App app, HttpServletRequest request) {
        return answer(app, request, memory::nativeMemory);
    }

    @Operation(summary = "Single collections: causes and stalls")
    @GetMapping("/gc")
    @Report
    Answer<GcReports.Gc> gc(App app, HttpServletRequest request) {
        return answer(app, request, gc::collections);
    }

    @Operation(summary = "Collections, blocking GC time and allocation per minute, from the runtime's counters")
    @GetMapping("/gc-activity")
    @Report
    Answer<GcReports.Activity> gcActivity(App app, HttpServletRequest request) {
        return answer(app, request, gc::activity);
    }

    private <T> Answer<T> answer(App app, HttpServletRequest request, Function<Query, List<Group<T>>> report) {
        Query query = new Parameters(request).query(app, clock.instant());
        return answers.ofGroups(query, report.apply(query));
    }
}
