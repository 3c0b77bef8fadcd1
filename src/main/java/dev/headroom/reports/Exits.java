package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.SessionCounts;
import dev.headroom.rollup.Tally;
import dev.headroom.telemetry.Ending;
import dev.headroom.telemetry.ExitReason;
import dev.headroom.telemetry.ProcessState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The {@code exits} report: why sessions end, and in which state. */
@Component
public class Exits {
    /**
     * The sessions that ended in one way.
     *
     * @param share of the group's sessions whose exit is known
     * @param memoryKill whether they count in {@code killRate}
     */
    public record Ended(ExitReason reason, String state, long sessions, double share, boolean memoryKill) {
        /** Killed for memory with work in hand, which the user does not see. It is no part of {@code killRate}. */
        @JsonIgnore
        public boolean isBackgroundKill() {
            return reason == ExitReason.LOW_MEMORY && state.equals(ProcessState.BACKGROUND.toString());
        }
    }

    private final Rollups rollups;

    Exits(Rollups rollups) {
        this.rollups = rollups;
    }

    /** Each group is split by reason and state, most sessions first. Here {@code state} is that of the exit. */
    public List<Group<Ended>> endings(Query query) {
        Set<String> states = query.filters().get(Dimension.STATE);
        Query sessions = query.without(Dimension.STATE)
                .groupedBy(query.groupBy().stream().filter(Dimension::ofSession).toArray(Dimension[]::new));
        return rollups
                .<List<Ended>>read(sessions, List.of(Measure.EXITS), (key, summary) -> split(summary.of(Measure.EXITS)))
                .stream()
                .flatMap(group -> group.figures().stream()
                        .filter(ended -> states == null || states.contains(ended.state()))
                        .map(ended -> new Group<>(group.key(), ended)))
                .toList();
    }

    /** The ways of ending in a tally of exits, most sessions first. */
    public static List<Ended> split(Tally exits) {
        Map<Ending, Long> byEnding = SessionCounts.byEnding(exits);
        double all = byEnding.values().stream().mapToLong(Long::longValue).sum();
        List<Ended> split = new ArrayList<>();
        byEnding.forEach((ending, sessions) -> split.add(new Ended(
                ending.reason(),
                Objects.toString(ending.state(), Dimension.UNKNOWN),
                sessions,
                sessions / all,
                ending.memoryKill())));
        return split;
    }
}
