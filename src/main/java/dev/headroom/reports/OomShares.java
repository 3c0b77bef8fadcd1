package dev.headroom.reports;

import static java.util.stream.Collectors.groupingBy;

import dev.headroom.ooms.FatalOoms;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.GroupOrder;
import dev.headroom.query.Query;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.Tally;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The {@code oom-shares} report: how fatal OOMs divide among kinds and screens. An install counts once a day, so that a
 * crash loop does not pass for what most users meet.
 */
@Component
public class OomShares {
    private static final int MAX_SCREENS = 50;

    /**
     * One group's OOMs. Both lists have the most frequent first.
     *
     * @param oomsOnScreens those that name a screen
     * @param snapshots those that name a screen, of which there are {@code screensSeen}
     */
    public record Shares(
            long ooms,
            List<OfKind> kinds,
            long oomsOnScreens,
            long snapshots,
            int screensSeen,
            List<OnScreen> screens) {}

    public record OfKind(String kind, long ooms, double share) {}

    /** {@code snapshotShare} is how much the screen is shown, and is null where no snapshot tells. */
    public record OnScreen(
            String screen,
            long ooms,
            double share,
            @Nullable Double snapshotShare) {}

    private final Rollups rollups;
    private final FatalOoms fatalOoms;

    OomShares(Rollups rollups, FatalOoms fatalOoms) {
        this.rollups = rollups;
        this.fatalOoms = fatalOoms;
    }

    /** A group without an OOM is left out. */
    public List<Group<Shares>> shares(Query query) {
        Map<GroupKey, Map<String, Long>> snapshots = Rollups.has(Measure.SCREENS, query)
                ? rollups
                        .read(
                                query,
                                List.of(Measure.SCREENS),
                                (key, summary) -> summary.of(Measure.SCREENS).counts())
                        .stream()
                        .collect(Collectors.toMap(Group::key, Group::figures))
                : Map.of();
        List<Group<Shares>> groups =
                fatalOoms.oncePerInstallAndDay(query).stream()
                        .collect(groupingBy(FatalOoms.Alike::group))
                        .entrySet()
                        .stream()
                        .map(own -> new Group<>(
                                own.getKey(), figures(own.getValue(), snapshots.getOrDefault(own.getKey(), Map.of()))))
                        .toList();
        return new GroupOrder().sorted(groups, Group::key);
    }

    private static Shares figures(List<FatalOoms.Alike> ooms, Map<String, Long> snapshots) {
        var kinds = new Tally();
        var screens = new Tally();
        for (FatalOoms.Alike alike : ooms) {
            kinds.add(alike.kind().toString(), alike.ooms());
            if (alike.screen() != null) {
                screens.add(alike.screen(), alike.ooms());
            }
        }
        long all = sum(kinds.counts());
        long onScreens = sum(screens.counts());
        return new Shares(
                all,
                kinds.counts().entrySet().stream()
                        .map(kind -> new OfKind(kind.getKey(), kind.getValue(), (double) kind.getValue() / all))
                        .toList(),
                onScreens,
                sum(snapshots),
                snapshots.size(),
                screens.counts().entrySet().stream()
                        .limit(MAX_SCREENS)
                        .map(screen -> new OnScreen(
                                screen.getKey(),
                                screen.getValue(),
                                (double) screen.getValue() / onScreens,
                                shareOf(screen.getKey(), snapshots)))
                        .toList());
    }

    /** Past the cap on names, any of the snapshots under {@code other} could be this screen's. */
    private static @Nullable Double shareOf(String screen, Map<String, Long> snapshots) {
        long seen = snapshots.getOrDefault(screen, 0L) + snapshots.getOrDefault(Dimension.OTHER, 0L);
        return snapshots.isEmpty() ? null : Math.min(1, (double) seen / sum(snapshots));
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
