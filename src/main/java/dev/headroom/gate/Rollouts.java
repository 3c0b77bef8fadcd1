package dev.headroom.gate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.apps.App;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Parameters;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.Answer;
import dev.headroom.reports.OomRates;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The gate's verdict on the release that is rolling out, as the Releases page opens on it. */
@Component
public class Rollouts {
    /** Late reports come all the time, and this share more of the sessions changes no verdict. */
    private static final double FEW_SESSIONS = 0.001;

    /** A release that fails the gate. {@code reason} is whole sentences. */
    public record FailingRollout(String baseline, String candidate, String reason) {}

    /** All that a verdict rests on, as far as the rollups tell. */
    private record Grounds(Query settled, Question asked, List<List<Long>> roughCounts) {}

    private record Judgement(Verdict verdict, String reason) {}

    /** It is asked of every app all the time, and counting the sessions costs a small part of comparing them. */
    private final Cache<Grounds, Judgement> recent = Caffeine.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(Duration.ofMinutes(5))
            .build();

    private final Releases releases;
    private final ReleaseComparisons comparisons;
    private final OomRates rates;

    Rollouts(Releases releases, ReleaseComparisons comparisons, OomRates rates) {
        this.releases = releases;
        this.comparisons = comparisons;
        this.rates = rates;
    }

    /** Over the last week, and by the default thresholds. */
    public Optional<FailingRollout> failing(App app, Instant now) {
        Query week = Query.of(app, Window.last(Parameters.DEFAULT_LENGTH, now), Dimension.DEVICE_CLASS);
        Releases.ReleaseList pair = releases.list(week, Dimension.APP_VERSION, null);
        if (pair.baseline() == null || pair.candidate() == null) {
            return Optional.empty();
        }
        var asked = new Question(
                Dimension.APP_VERSION,
                pair.baseline(),
                pair.candidate(),
                (int) Answer.SETTLING.toHours(),
                Thresholds.DEFAULT);
        Grounds grounds = grounds(week, asked, now);
        // Not the cache's own loading, which would make other apps wait for this one's comparison.
        Judgement judgement = recent.getIfPresent(grounds);
        if (judgement == null) {
            ReleaseComparison comparison = comparisons.compare(week, asked, now);
            judgement = new Judgement(comparison.verdict(), comparison.reason());
            recent.put(grounds, judgement);
        }
        return judgement.verdict == Verdict.FAIL
                ? Optional.of(new FailingRollout(asked.baseline(), asked.candidate(), judgement.reason))
                : Optional.empty();
    }

    private Grounds grounds(Query week, Question asked, Instant now) {
        Instant cut = ReleaseComparisons.settledBefore(week.window(), asked.settleHours(), now);
        Query settled = week.where(asked.by(), asked.both())
                .during(new Window(week.window().from(), cut));
        return new Grounds(
                settled,
                asked,
                rates.rates(settled.groupedBy(asked.by())).stream()
                        .map(Group::figures)
                        .map(side -> List.of(
                                Math.round(Math.log((double) side.sessions()) / FEW_SESSIONS),
                                side.oomSessions(),
                                side.killedSessions()))
                        .toList());
    }
}
