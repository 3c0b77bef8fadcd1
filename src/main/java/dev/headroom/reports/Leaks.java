package dev.headroom.reports;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakGroups;
import dev.headroom.leaks.LeakHarm;
import dev.headroom.leaks.LeakReach;
import dev.headroom.leaks.LeakTraces;
import dev.headroom.leaks.ReportedTraces;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.triage.TriageStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The {@code leaks} report. */
@Component
public class Leaks {
    static final int DEFAULT_LIMIT = 100;
    private static final int FIXES_LISTED = 20;

    /**
     * The worst groups.
     *
     * @param analyses all that were received, clean ones included
     * @param ungroupedTraces those that are in no group, mostly because the app's daily budget for text was spent
     * @param fixes the groups that were resolved last. One whose fix works soon has no reports in the window
     */
    public record LeakRanking(
            Instant from,
            Instant to,
            long analyses,
            long ungroupedTraces,
            List<RankedLeak> leaks,
            List<LeakGroup> fixes) {}

    /** A group, and its newest trace among the stored sessions that match the filters. */
    public record LeakDetail(
            @JsonUnwrapped RankedLeak leak,
            long analyses,
            LeakReach.@Nullable InLogs inLogs,
            @JsonUnwrapped LeakTraces.@Nullable Example example) {}

    private record RankedLeaks(long analyses, List<RankedLeak> leaks) {}

    private final LeakGroups groups;
    private final LeakReach reach;
    private final LeakTraces traces;

    Leaks(LeakGroups groups, LeakReach reach, LeakTraces traces) {
        this.groups = groups;
        this.reach = reach;
        this.traces = traces;
    }

    /** By harm. Ignored and resolved groups come last. */
    public LeakRanking ranking(Query query, int limit) {
        ReportedTraces reported = reach.traces(query, null);
        RankedLeaks worst = worst(query, reported, limit);
        return new LeakRanking(
                query.window().from(),
                query.window().to(),
                worst.analyses(),
                reported.ungrouped(),
                worst.leaks(),
                fixes(query.app()));
    }

    /** The open and regressed groups, by harm. */
    public List<RankedLeak> needingAttention(Query query, int limit) {
        return worst(query, reach.traces(query, null), limit).leaks().stream()
                .filter(leak -> leak.group().status().needsAttention())
                .toList();
    }

    /** The regressed groups alone, by harm. */
    public List<RankedLeak> regressed(Query query, int limit) {
        List<String> signatures = groups.regressed(query.app());
        return signatures.isEmpty()
                ? List.of()
                : worstAmong(query, signatures, limit).leaks();
    }

    public List<LeakGroup> fixes(App app) {
        return groups.lastResolved(app, FIXES_LISTED);
    }

    /**
     * The leaks that the candidate reported in its window and the baseline never did, whatever other versions had them.
     * Each query picks its side by filters, on the version or on any other dimension. Ignored leaks are left out.
     */
    public List<RankedLeak> onlyInCandidate(Query candidate, Query baseline) {
        Set<String> signatures = new HashSet<>(
                reach.traces(candidate, groups.keptByFullCap(candidate.app()).orElse(null))
                        .signatures());
        // A baseline that few still run may have reported nothing lately, and has its leaks all the same.
        signatures.removeAll(reach.traces(
                        baseline.during(
                                new Window(Instant.EPOCH, candidate.window().to())),
                        signatures)
                .signatures());
        return worstAmong(candidate, signatures, DEFAULT_LIMIT).leaks().stream()
                .filter(leak -> leak.group().status() != TriageStatus.IGNORED)
                .toList();
    }

    /** The signature of the group that has or had this one, or that has this one of LeakCanary's. */
    Optional<String> groupOf(App app, String anySignature) {
        String signature = anySignature.toLowerCase(Locale.ROOT);
        return groups.currentSignature(app, signature).or(() -> traces.groupOfLeakCanarySignature(app, signature));
    }

    public LeakDetail detail(Query query, String anySignature) {
        App app = query.app();
        Supplier<Refusal> unknown = () -> Refusal.notFound("There is no leak " + anySignature + ".");
        String signature = groupOf(app, anySignature).orElseThrow(unknown);
        ReportedTraces reported = reach.traces(query, List.of(signature));
        Map<String, LeakReach.Reach> own = reported.worst(List.of(), 1);
        RankedLeaks figures = figures(query, reported, own.isEmpty() ? Map.of(signature, LeakReach.Reach.NONE) : own);
        return new LeakDetail(
                figures.leaks().stream().findAny().orElseThrow(unknown),
                figures.analyses(),
                reach.inLogs(app, signature).orElse(null),
                traces.example(query, signature).orElse(null));
    }

    /** A full cap leaves traces without a group. They must not take the places of groups that are kept. */
    private RankedLeaks worst(Query query, ReportedTraces reported, int limit) {
        Map<String, LeakReach.Reach> totals = reported.worst(groups.settled(query.app()), limit);
        RankedLeaks figures = figures(query, reported, totals);
        return figures.leaks().size() == totals.size()
                ? figures
                : groups.keptByFullCap(query.app())
                        .map(kept -> worstAmong(query, kept, limit))
                        .orElse(figures);
    }

    private RankedLeaks worstAmong(Query query, Collection<String> among, int limit) {
        ReportedTraces reported = reach.traces(query, among);
        return figures(query, reported, reported.worst(groups.settled(query.app()), limit));
    }

    private RankedLeaks figures(Query query, ReportedTraces reported, Map<String, LeakReach.Reach> totals) {
        // Counted after the traces, so that an analysis which arrives in between can't take a share past 1.
        long analyses = reach.analyses(query);
        if (totals.isEmpty()) {
            return new RankedLeaks(analyses, List.of());
        }
        Map<String, LeakGroup> found = groups.find(query.app(), totals.keySet());
        Map<String, Map<String, LeakReach.Reach>> byClass = reported.byDeviceClass(totals.keySet());
        Map<String, List<String>> printed = reported.leakCanarySignatures(totals.keySet());
        List<RankedLeak> leaks = new ArrayList<>();
        totals.forEach((signature, total) -> {
            // A mapping may have just regrouped it.
            LeakGroup group = found.get(signature);
            if (group != null) {
                Map<String, LeakReach.Reach> classes = byClass.getOrDefault(signature, Map.of());
                Double share = analyses == 0 ? null : (double) total.analyses() / analyses;
                long harm = LeakHarm.bytes(requireNonNullElse(share, 0.0), total.retainedBytes());
                leaks.add(new RankedLeak(
                        group,
                        printed.getOrDefault(signature, List.of()),
                        group.isNewAt(query.window().to()),
                        total.sessions(),
                        total.installs(),
                        share,
                        total.retainedBytes(),
                        harm,
                        LeakHarm.of(harm),
                        each(classes, LeakReach.Reach::sessions),
                        each(classes, LeakReach.Reach::installs),
                        each(classes, LeakReach.Reach::retainedBytes)));
            }
        });
        return new RankedLeaks(analyses, leaks);
    }

    /** One figure of each class that has it. */
    private static Map<String, Long> each(
            Map<String, LeakReach.Reach> classes, Function<LeakReach.Reach, @Nullable Long> figure) {
        Map<String, Long> figures = new LinkedHashMap<>();
        classes.forEach(
                (name, own) -> Optional.ofNullable(figure.apply(own)).ifPresent(value -> figures.put(name, value)));
        return figures;
    }
}
