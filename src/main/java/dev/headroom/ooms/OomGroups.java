package dev.headroom.ooms;

import dev.headroom.art.OomStacks;
import dev.headroom.http.Text;
import dev.headroom.mappings.Mappings;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.recaps.BuildTopics;
import dev.headroom.recaps.Recaps;
import dev.headroom.telemetry.OomKind;
import dev.headroom.texts.SharedTexts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The {@code ooms} report. Unlike the OOM rate, it counts every error, caught ones too, at its own time. */
@Component
public class OomGroups {
    /** Far past any real class and method. */
    private static final int MAX_FRAME = 300;

    /** The worst groups, and how many there are in all. */
    public record OomRanking(Instant from, Instant to, long totalGroups, List<Group<OomGroup>> groups) {}

    private final JdbcClient jdbc;
    private final SharedTexts texts;
    private final Mappings mappings;
    private final Recaps recaps;
    private final OomSubject subject;

    OomGroups(JdbcClient jdbc, SharedTexts texts, Mappings mappings, Recaps recaps, OomSubject subject) {
        this.jdbc = jdbc;
        this.texts = texts;
        this.mappings = mappings;
        this.recaps = recaps;
        this.subject = subject;
    }

    /** The groups that killed most sessions first, of one kind or of all. */
    public OomRanking ranking(Query query, @Nullable OomKind kind, int limit) {
        var queries = new OomQueries(jdbc, query, kind);
        OomCounts figures = recapped(query, kind).orElse(queries);
        List<OomCounts.GroupCounts> worst = figures.worst(limit);
        if (worst.isEmpty()) {
            return new OomRanking(query.window().from(), query.window().to(), 0, List.of());
        }
        Map<String, Long> medians = figures.medianRequestedBytes(worst);
        Map<String, List<OomGroup.OnScreen>> screens = figures.screens(worst);
        Map<String, OomQueries.SampleRow> samples = queries.samples(worst);
        var stacks = new ShownStacks(texts, mappings);
        List<Group<OomGroup>> groups = new ArrayList<>();
        for (OomCounts.GroupCounts counts : worst) {
            // Its session may have just been deleted, or its stack regrouped.
            OomQueries.SampleRow sample = samples.get(counts.id());
            if (sample != null) {
                groups.add(new Group<>(
                        counts.key(),
                        group(counts, medians.get(counts.id()), screens.get(counts.id()), sample, stacks)));
            }
        }
        return new OomRanking(
                query.window().from(), query.window().to(), worst.get(0).totalGroups(), groups);
    }

    private Optional<OomCounts> recapped(Query query, @Nullable OomKind kind) {
        String start = kind == null ? "" : new OomTopic(kind, null, null).text();
        return recaps.sum(
                        subject,
                        query,
                        cohort -> cohort.groupIn(query),
                        topic -> topic.startsWith(start) && !BuildTopics.isOne(topic))
                .map(RecappedOoms::new);
    }

    private static OomGroup group(
            OomCounts.GroupCounts counts,
            @Nullable Long requestedBytes,
            @Nullable List<OomGroup.OnScreen> screens,
            OomQueries.SampleRow sample,
            ShownStacks stacks) {
        boolean byStack = counts.stackSignature() != null;
        Optional<String> stack = byStack || stacks.hasRoom()
                ? stacks.read(sample.build(), sample.stackDigest(), sample.message())
                : Optional.empty();
        Optional<String> shown = stack.filter(stacks::admit);
        boolean leftOut = shown.isEmpty() && sample.stackDigest() != null;
        return new OomGroup(
                counts.kind(),
                screens != null && screens.size() == 1 ? screens.get(0).screen() : counts.screen(),
                counts.stackSignature(),
                byStack ? stack.map(OomGroups::frames).orElse(null) : null,
                screens,
                counts.reports(),
                counts.sessions(),
                counts.fatalSessions(),
                counts.fatalInstalls(),
                counts.textDropped(),
                requestedBytes,
                new OomGroup.Sample(
                        sample.sessionId(),
                        sample.at(),
                        sample.build().version(),
                        sample.message(),
                        shown.orElse(null),
                        leftOut ? true : null));
    }

    private static List<String> frames(String stack) {
        return OomStacks.blamedFrames(stack).stream()
                .map(frame -> Text.clipped(frame, MAX_FRAME))
                .toList();
    }
}
