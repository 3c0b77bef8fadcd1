package dev.headroom.causes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.apps.App;
import dev.headroom.causes.CauseHistory.Past;
import dev.headroom.causes.DeathSample.VersionAndClass;
import dev.headroom.dumps.Death;
import dev.headroom.dumps.Deaths;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.SessionCounts;
import dev.headroom.telemetry.OomKind;
import dev.headroom.triage.TriageStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The {@code oom-causes} report. */
@Component
public class CauseRankings {
    private static final int FIXES_LISTED = 20;
    private static final int GRAPHS_LISTED = 50;

    /**
     * The worst causes. Ignored and resolved ones come last.
     *
     * @param dumps the deaths that left a graph, which is all that stands behind the estimates
     * @param unexplainedDumps those in which nothing stands out from the healthy heaps
     * @param fullHeapOoms all sessions that died of a full heap, with or without a graph
     * @param fixes the causes that were resolved last. One whose fix works soon has no deaths in the window
     */
    public record CauseRanking(
            Instant from,
            Instant to,
            int dumps,
            long unexplainedDumps,
            long fullHeapOoms,
            List<RankedCause> causes,
            List<Cause> fixes,
            List<String> notes) {}

    /** One cause, and its newest {@code graphs}. Its share is of {@code allDumps}. */
    public record CauseDetail(
            @JsonUnwrapped RankedCause cause,
            int allDumps,
            long fullHeapOoms,
            List<GraphOfDeath> graphs,
            List<String> notes) {}

    /** A dump that a cause explains. */
    public record GraphOfDeath(
            UUID dumpId,
            Instant receivedAt,
            String appVersion,
            String deviceClass,
            @Nullable String sessionId,
            @Nullable String screen,
            long retainedBytes) {
        static GraphOfDeath of(Death death) {
            return new GraphOfDeath(
                    death.dumpId(),
                    death.receivedAt(),
                    death.appVersion(),
                    death.deviceClass(),
                    death.sessionId(),
                    death.screen(),
                    death.retainedBytes());
        }
    }

    private record Toll(Past past, List<Death> deaths, double weight) {}

    private final Deaths deaths;
    private final Causes causes;
    private final CauseNames names;
    private final Rollups rollups;

    CauseRankings(Deaths deaths, Causes causes, CauseNames names, Rollups rollups) {
        this.deaths = deaths;
        this.causes = causes;
        this.names = names;
        this.rollups = rollups;
    }

    public CauseRanking ranking(Query query, int limit) {
        DeathSample sample = sample(query, deaths.within(query));
        CauseHistory history = causes.history(query.app());
        return new CauseRanking(
                query.window().from(),
                query.window().to(),
                sample.deaths.size(),
                count(sample, death -> death.signature() == null),
                sample.fullHeapOoms,
                rank(query.app(), sample, history, limit),
                fixes(query.app(), history),
                notes(sample));
    }

    /** The ranking's causes alone. For an app without graphs this costs one statement. */
    public List<RankedCause> worst(Query query, int limit) {
        List<Death> found = deaths.within(query);
        return found.isEmpty()
                ? List.of()
                : rank(query.app(), sample(query, found), causes.history(query.app()), limit);
    }

    /** The open and regressed ones among those. */
    public List<RankedCause> needingAttention(Query query, int limit) {
        return worst(query, limit).stream()
                .filter(ranked -> ranked.cause().status().needsAttention())
                .toList();
    }

    public CauseDetail detail(Query query, String signature) {
        Cause cause = causes.find(query.app(), signature).orElseThrow(() -> Causes.unknown(signature));
        DeathSample sample = sample(query, deaths.within(query));
        List<Death> own = sample.deaths.stream()
                .filter(death -> signature.equals(death.signature()))
                .toList();
        return new CauseDetail(
                RankedCause.of(cause, own, sample),
                sample.deaths.size(),
                sample.fullHeapOoms,
                own.stream().limit(GRAPHS_LISTED).map(GraphOfDeath::of).toList(),
                notes(sample));
    }

    private DeathSample sample(Query query, List<Death> found) {
        Map<VersionAndClass, Long> ooms = new HashMap<>();
        rollups.read(
                        query.groupedBy(Dimension.APP_VERSION, Dimension.DEVICE_CLASS)
                                .every(null),
                        List.of(Measure.SESSIONS),
                        (key, summary) -> SessionCounts.byOomKind(summary.of(Measure.SESSIONS))
                                .get(OomKind.HEAP_EXHAUSTED.toString()))
                .forEach(group -> ooms.put(
                        new VersionAndClass(group.value(Dimension.APP_VERSION), group.value(Dimension.DEVICE_CLASS)),
                        group.figures()));
        return new DeathSample(found, ooms);
    }

    private List<RankedCause> rank(App app, DeathSample sample, CauseHistory history, int limit) {
        List<Toll> tolls = new ArrayList<>();
        sample.deaths.stream()
                .filter(death -> death.signature() != null)
                .collect(groupingBy(death -> requireNonNull(death.signature())))
                .forEach((signature, own) ->
                        history.of(signature).ifPresent(past -> tolls.add(new Toll(past, own, sample.toll(own)))));
        return tolls.stream()
                .sorted(Comparator.comparing((Toll toll) -> !toll.past.status().needsAttention())
                        .thenComparingDouble(toll -> -toll.weight)
                        .thenComparing(toll -> toll.past.signature))
                .limit(limit)
                .flatMap(toll ->
                        names
                                .describe(app, toll.past)
                                .map(cause -> RankedCause.of(cause, toll.deaths, sample))
                                .stream())
                .toList();
    }

    private List<Cause> fixes(App app, CauseHistory history) {
        return history.all()
                .filter(past -> past.triage.status() == TriageStatus.RESOLVED)
                .sorted(Comparator.comparing((Past past) -> requireNonNullElse(past.triage.statusAt(), Instant.EPOCH))
                        .reversed())
                .limit(FIXES_LISTED)
                .flatMap(past -> names.describe(app, past).stream())
                .toList();
    }

    private static List<String> notes(DeathSample sample) {
        if (sample.deaths.isEmpty()) {
            return List.of();
        }
        List<String> notes = new ArrayList<>();
        note(
                notes,
                "Graphs behind these estimates: %,d. They are no fair sample of devices, since only some phones can"
                        + " take and send one. The intervals allow for chance, and not for that.",
                sample.deaths.size());
        note(
                notes,
                "Full-heap OOMs in versions and classes that sent no graph, which are taken to be like the rest: %,d.",
                sample.oomsWithoutGraphs);
        note(
                notes,
                "Graphs blamed on their largest retainer, for lack of a healthy dump of their class: %,d. Upload one"
                        + " from ordinary use, so that a large but normal cache is not blamed.",
                count(sample, death -> death.signature() != null && death.healthyBytes() == null));
        note(
                notes,
                "Graphs whose names look obfuscated, so that their causes match no other build's: %,d. Upload their"
                        + " mappings.",
                count(sample, Death::obfuscated));
        return notes;
    }

    private static void note(List<String> notes, String template, long count) {
        if (count > 0) {
            notes.add(String.format(Locale.ROOT, template, count));
        }
    }

    private static long count(DeathSample sample, Predicate<Death> test) {
        return sample.deaths.stream().filter(test).count();
    }
}
