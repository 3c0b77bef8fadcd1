package dev.headroom.reports;

import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.telemetry.PlayTier;
import dev.headroom.telemetry.ProcessState;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * The {@code play-limits} report: the p90 of anonymous memory in each RAM tier and state, beside Google Play's limit.
 * It is an estimate, since Play samples its own population in its own way.
 */
@Component
public class PlayLimits {
    /** What Play looks back on. */
    public static final Duration WINDOW = Duration.ofDays(28);

    /** Play sets no limit for a cached process. */
    static final List<ProcessState> STATES =
            List.of(ProcessState.FOREGROUND, ProcessState.SERVICE, ProcessState.BACKGROUND);

    /** With fewer, the p90 rests on under ten readings. */
    private static final int MIN_SNAPSHOTS = 100;

    private static final double NEAR = 0.8;

    /** How a p90 stands to its limit. */
    public enum Status {
        OK,
        NEAR,
        OVER,
        TOO_FEW;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One tier in one state. */
    public record Standing(
            PlayTier ramTier,
            ProcessState state,
            long snapshots,
            long p90Bytes,
            long limitBytes,
            double shareOfLimit,
            Status status) {}

    private final Rollups rollups;
    private final PlaySettings settings;

    PlayLimits(Rollups rollups, PlaySettings settings) {
        this.rollups = rollups;
        this.settings = settings;
    }

    /** By the table that the settings give the app. */
    public List<Group<Standing>> standings(Query query) {
        return standings(query, settings.tableOf(query.app()));
    }

    /** The tiers and states that are near or over their limit, worst first. */
    public List<Standing> nearOrOver(Query query) {
        return standings(query.groupedBy()).stream()
                .map(Group::figures)
                .filter(standing -> standing.status() == Status.NEAR || standing.status() == Status.OVER)
                .sorted(Comparator.comparingDouble(Standing::shareOfLimit).reversed())
                .toList();
    }

    /** Each group is split by tier and state. Here {@code ramTier} is Play's. */
    List<Group<Standing>> standings(Query query, PlaySettings.Table table) {
        List<Dimension> own = query.groupBy().stream()
                .filter(dimension -> !dimension.equals(Dimension.RAM_TIER) && !dimension.equals(Dimension.STATE))
                .toList();
        Query split = query.without(Dimension.RAM_TIER)
                .where(Dimension.PLAY_TIER, allowed(query, Dimension.RAM_TIER, List.of(PlayTier.values())))
                .where(Dimension.STATE, allowed(query, Dimension.STATE, STATES))
                .groupedBy(Stream.concat(own.stream(), Stream.of(Dimension.PLAY_TIER, Dimension.STATE))
                        .toArray(Dimension[]::new));
        return rollups
                .<Percentiles>read(
                        split, List.of(Measure.ANON), (key, summary) -> Percentiles.of(summary.of(Measure.ANON)))
                .stream()
                .map(group -> new Group<>(
                        new GroupKey(
                                group.key().at(),
                                own,
                                own.stream().map(group::value).toList()),
                        standing(group, table)))
                .toList();
    }

    private Standing standing(Group<Percentiles> group, PlaySettings.Table table) {
        PlayTier tier = PlayTier.named(group.value(Dimension.PLAY_TIER));
        ProcessState state = ProcessState.named(group.value(Dimension.STATE)).orElseThrow();
        Percentiles anon = group.figures();
        long limit = settings.limitBytes(table, tier, state);
        double share = (double) anon.p90() / limit;
        Status status = anon.count() < MIN_SNAPSHOTS
                ? Status.TOO_FEW
                : share > 1 ? Status.OVER : share >= NEAR ? Status.NEAR : Status.OK;
        return new Standing(tier, state, anon.count(), anon.p90(), limit, share, status);
    }

    /** Those of the values with a limit that the query's filter lets through. */
    private static List<String> allowed(Query query, Dimension dimension, List<?> limited) {
        Set<String> filter = query.filters().get(dimension);
        return limited.stream()
                .map(Object::toString)
                .filter(value -> filter == null || filter.contains(value))
                .toList();
    }
}
