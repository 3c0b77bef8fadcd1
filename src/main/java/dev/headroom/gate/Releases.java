package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.releases.VersionOrder;
import dev.headroom.reports.OomRates;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The {@code releases} report: what has run, and which two are worth comparing. */
@Component
class Releases {
    // A release has real traffic with this many sessions, or in a tiny fleet with this share of them all. In a large
    // one it also needs the last share, which a rollout to 1% reaches within a day.
    private static final int REAL_SESSIONS = 20;
    private static final double REAL_SHARE_OF_TINY_FLEET = 0.05;
    private static final double REAL_SHARE_OF_LARGE_FLEET = 0.0005;

    /** A release that has been silent for longer than this, while others ran, was withdrawn. */
    private static final Duration SILENCE = Duration.ofDays(2);

    /** With less than this share of the busiest older release's sessions, one was halted, and replaced nothing. */
    private static final double ADOPTED_SHARE = 0.25;

    /** {@code version} is its value of the dimension that was asked for. The days are those of the window. */
    record Release(String version, long sessions, Instant firstDay, Instant lastDay, boolean preRelease) {
        Release plus(Release later) {
            return new Release(version, sessions + later.sessions, firstDay, later.lastDay, preRelease);
        }
    }

    /**
     * @param candidate the release that is rolling out
     * @param baseline the one that it replaces
     * @param releases newest first
     */
    record ReleaseList(
            Instant from,
            Instant to,
            String by,
            @Nullable String baseline,
            @Nullable String candidate,
            List<Release> releases) {}

    private final OomRates rates;

    Releases(OomRates rates) {
        this.rates = rates;
    }

    /** With a {@code chosen} candidate, the baseline is the one for it. */
    ReleaseList list(Query query, Dimension by, @Nullable String chosen) {
        Map<String, Release> byValue = new HashMap<>();
        rates.rates(query.groupedBy(by).every(ChronoUnit.DAYS)).forEach(group -> {
            String value = group.value(by);
            Instant day = requireNonNull(group.key().at());
            var release = new Release(value, group.figures().sessions(), day, day, VersionOrder.isPreRelease(value));
            byValue.merge(value, release, Release::plus);
        });
        byValue.keySet().removeAll(List.of(Dimension.UNKNOWN, Dimension.OTHER));
        List<Release> all =
                byValue.values().stream().sorted(oldestFirst().reversed()).toList();
        List<Release> serious = serious(all);
        String candidate = chosen != null || serious.isEmpty()
                ? chosen
                : rollingOut(serious).version();
        Release judged = byValue.get(candidate);
        return new ReleaseList(
                query.window().from(), query.window().to(), by.label(), replaced(judged, serious), candidate, all);
    }

    /** A name without a number, such as a commit's hash, says nothing of its age. Its first day does. */
    private static Comparator<Release> oldestFirst() {
        return Comparator.comparing((Release release) ->
                        VersionOrder.isNumbered(release.version()) ? Instant.MAX : release.firstDay())
                .thenComparing(Release::version, VersionOrder.OLDEST_FIRST);
    }

    /** Those with real traffic, and of these the final releases, as long as that leaves two to compare. */
    private static List<Release> serious(List<Release> all) {
        long total = all.stream().mapToLong(Release::sessions).sum();
        double least =
                Math.max(Math.min(REAL_SESSIONS, REAL_SHARE_OF_TINY_FLEET * total), REAL_SHARE_OF_LARGE_FLEET * total);
        Predicate<Release> real = release -> release.sessions() >= least;
        Predicate<Release> isFinal = release -> !release.preRelease();
        for (Predicate<Release> rule : List.of(real.and(isFinal), real, isFinal)) {
            List<Release> kept = all.stream().filter(rule).toList();
            if (kept.size() >= 2) {
                return kept;
            }
        }
        return all.stream().filter(real.or(isFinal)).toList();
    }

    private static Release rollingOut(List<Release> newestFirst) {
        Instant latest =
                Collections.max(newestFirst.stream().map(Release::lastDay).toList());
        return newestFirst.stream()
                .filter(release -> !release.lastDay().plus(SILENCE).isBefore(latest))
                .findFirst()
                .orElseThrow();
    }

    /** The newest older release that was widely adopted. The oldest release is compared with a later one instead. */
    private static @Nullable String replaced(@Nullable Release candidate, List<Release> newestFirst) {
        List<Release> others = newestFirst.stream()
                .filter(release -> !release.equals(candidate))
                .toList();
        List<Release> older = others.stream()
                .filter(release -> candidate == null || oldestFirst().compare(release, candidate) < 0)
                .toList();
        List<Release> choices = older.isEmpty() ? others : older;
        long busiest = choices.stream().mapToLong(Release::sessions).max().orElse(0);
        return choices.stream()
                .filter(release -> release.sessions() >= ADOPTED_SHARE * busiest)
                .map(Release::version)
                .findFirst()
                .orElse(null);
    }
}
