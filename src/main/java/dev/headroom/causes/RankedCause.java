package dev.headroom.causes;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.dumps.Death;
import dev.headroom.rollup.Tally;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cause, with its deaths in a window.
 *
 * @param dumps the graphs that it explains, from so many {@code installs}
 * @param share its part of the graphs, with a 95% interval
 * @param implied its part of all full-heap OOMs. Missing where no session has reported one
 * @param retainedBytes what it holds in those graphs, on average
 * @param healthyBytes what it holds in healthy heaps of the same classes, where there are any
 * @param reachableBytes the whole Java heap in those graphs, on average
 * @param byVersion like the next two, graphs by the 50 commonest values
 */
public record RankedCause(
        @JsonUnwrapped Cause cause,
        int dumps,
        long installs,
        double share,
        double shareLow,
        double shareHigh,
        @JsonUnwrapped @Nullable ImpliedDeaths implied,
        @Nullable Long retainedBytes,
        @Nullable Long healthyBytes,
        @Nullable Long reachableBytes,
        Map<String, Long> byVersion,
        Map<String, Long> byDeviceClass,
        Map<String, Long> byScreen) {
    private static final int VALUES_LISTED = 50;

    /** An estimate with its 95% interval, for which each graph is weighted by the OOMs of its version and class. */
    public record ImpliedDeaths(long deaths, long deathsLow, long deathsHigh) {
        static ImpliedDeaths of(Proportion part, long ooms) {
            return new ImpliedDeaths(Math.round(part.share() * ooms), (long) Math.floor(part.low() * ooms), (long)
                    Math.ceil(part.high() * ooms));
        }
    }

    static RankedCause of(Cause cause, List<Death> own, DeathSample sample) {
        Proportion share = sample.shareOfGraphs(own);
        return new RankedCause(
                cause,
                own.size(),
                own.stream()
                        .map(death -> death.installId() == null ? death.dumpId() : death.installId())
                        .distinct()
                        .count(),
                share.share(),
                share.low(),
                share.high(),
                sample.shareOfOoms(own)
                        .map(part -> ImpliedDeaths.of(part, sample.fullHeapOoms))
                        .orElse(null),
                mean(own, Death::retainedBytes),
                mean(own, Death::healthyBytes),
                mean(own, Death::reachableBytes),
                countBy(own, Death::appVersion),
                countBy(own, Death::deviceClass),
                countBy(own, Death::screen));
    }

    private static @Nullable Long mean(List<Death> deaths, Function<Death, @Nullable Long> figure) {
        OptionalDouble mean = deaths.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .average();
        return mean.isPresent() ? Math.round(mean.getAsDouble()) : null;
    }

    /** The commonest first. */
    private static Map<String, Long> countBy(List<Death> deaths, Function<Death, @Nullable String> value) {
        var tally = new Tally();
        deaths.stream().map(value).filter(Objects::nonNull).forEach(name -> tally.add(name, 1));
        Map<String, Long> listed = new LinkedHashMap<>();
        tally.counts().entrySet().stream()
                .limit(VALUES_LISTED)
                .forEach(entry -> listed.put(entry.getKey(), entry.getValue()));
        return listed;
    }
}
