package dev.headroom.ooms;

import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.RepeatedDeaths;
import dev.headroom.recaps.Recaps;
import dev.headroom.rollup.AdmittedValues;
import dev.headroom.rollup.Rollups;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Which deaths were their install's first of a day, from recaps where those can tell. */
@Component
public class DeathRepeats {
    private final Rollups rollups;
    private final AdmittedValues admitted;
    private final Recaps recaps;
    private final DeadSubject subject;

    DeathRepeats(Rollups rollups, AdmittedValues admitted, Recaps recaps, DeadSubject subject) {
        this.rollups = rollups;
        this.admitted = admitted;
        this.recaps = recaps;
        this.subject = subject;
    }

    /** A query with the groups that {@link #read} answers in: by day, side, class, process, origin and foreground. */
    public static Query inStrata(Query query, Dimension side) {
        return query.groupedBy(Stream.concat(Stream.of(side, Dimension.DEVICE_CLASS), DeadSubject.TOPIC.stream())
                        .toArray(Dimension[]::new))
                .every(ChronoUnit.DAYS);
    }

    /** Of the sessions that the rollups count, erased ones too. An install starts afresh on each side. */
    public RepeatedDeaths.ByKind read(Query query, Dimension side) {
        Query strata = inStrata(query, side);
        return fromRecaps(strata, side)
                .orElseGet(() -> RepeatedDeaths.ofStoredSessions(rollups.sessionRows(strata), side))
                .plus(RepeatedDeaths.ofErasedSessions(rollups.sessionRows(strata), side));
    }

    private Optional<RepeatedDeaths.ByKind> fromRecaps(Query strata, Dimension side) {
        if (admitted.capsADimensionOf(strata)) {
            return Optional.empty();
        }
        Query cohorts = strata.groupedBy(side, Dimension.DEVICE_CLASS).every(null);
        return recaps.sum(subject, cohorts, cohort -> cohort.groupIn(cohorts), topic -> true)
                .map(sums -> count(sums, strata.groupBy(), side));
    }

    private static RepeatedDeaths.ByKind count(
            Map<GroupKey, Map<String, DeadSessions>> sums, List<Dimension> dimensions, Dimension side) {
        var ooms = new FirstDeaths(side);
        var kills = new FirstDeaths(side);
        sums.forEach((cohort, cells) -> cells.forEach((topic, dead) -> {
            List<String> values = Stream.concat(cohort.values().stream(), Stream.of(topic.split("\t", -1)))
                    .toList();
            var group = new GroupKey(null, dimensions, values);
            FirstDeaths.Group ofOoms = ooms.group(group);
            FirstDeaths.Group ofKills = kills.group(group);
            dead.forEach((install, startedAt, ofOom) -> (ofOom ? ofOoms : ofKills).add(install, startedAt));
        }));
        return new RepeatedDeaths.ByKind(ooms.byGroupAndDay(), kills.byGroupAndDay());
    }
}
