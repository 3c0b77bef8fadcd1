package dev.headroom.recaps;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.query.Query;
import dev.headroom.releases.BuildReports;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The topics under which a subject counts its reports a second time, by build. A build in each cohort would multiply
 * all its other cells.
 */
public final class BuildTopics {
    /** No name holds a tab. */
    private static final String PREFIX = "\t";

    private static final Comparator<BuildReports> BUSIEST_FIRST = Comparator.comparingLong(BuildReports::reports)
            .reversed()
            .thenComparing(BuildReports::version)
            .thenComparing(BuildReports::build, Comparator.nullsLast(Comparator.naturalOrder()));

    private BuildTopics() {}

    public static String of(@Nullable String build) {
        return PREFIX + requireNonNullElse(build, "");
    }

    public static boolean isOne(String topic) {
        return topic.startsWith(PREFIX);
    }

    /** The builds that reported most. Empty where {@link Recaps#sum} is. */
    public static <C extends RecapCell> Optional<List<BuildReports>> busiest(
            Recaps recaps,
            RecapSubject<C> subject,
            Query query,
            int limit,
            ToLongFunction<C> reports,
            Function<C, Instant> lastAt) {
        CohortGroups<String> byVersion = cohort -> cohort.groupIn(query) == null ? null : cohort.appVersion();
        return recaps.sum(subject, query, byVersion, BuildTopics::isOne).map(sums -> {
            List<BuildReports> builds = new ArrayList<>();
            sums.forEach((version, cells) -> cells.forEach((topic, cell) -> builds.add(new BuildReports(
                    version,
                    topic.equals(PREFIX) ? null : topic.substring(PREFIX.length()),
                    reports.applyAsLong(cell),
                    lastAt.apply(cell)))));
            return builds.stream().sorted(BUSIEST_FIRST).limit(limit).toList();
        });
    }
}
