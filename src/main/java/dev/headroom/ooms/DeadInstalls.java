package dev.headroom.ooms;

import dev.headroom.database.Part;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Installs;
import dev.headroom.query.Query;
import dev.headroom.recaps.Recaps;
import dev.headroom.rollup.AdmittedValues;
import dev.headroom.rollup.Rollups;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The installs that had a fatal OOM or a kill for memory, from recaps where those can tell. */
@Component
public class DeadInstalls {
    private final Rollups rollups;
    private final AdmittedValues admitted;
    private final Recaps recaps;
    private final DeadSubject subject;

    DeadInstalls(Rollups rollups, AdmittedValues admitted, Recaps recaps, DeadSubject subject) {
        this.rollups = rollups;
        this.admitted = admitted;
        this.recaps = recaps;
        this.subject = subject;
    }

    /** Of the sessions that started in a query's window. A group without a death is left out. */
    public Map<GroupKey, Installs.Dead> byGroup(Query query) {
        return fromRecaps(query).orElseGet(() -> Installs.deadByGroup(rollups.sessionRows(query)));
    }

    private Optional<Map<GroupKey, Installs.Dead>> fromRecaps(Query query) {
        if (admitted.capsADimensionOf(query)) {
            return Optional.empty();
        }
        // Each death has its time, so a series is split here.
        return recaps.sum(subject, query.every(null), cohort -> cohort.groupIn(query), topic -> true)
                .map(sums -> {
                    Map<GroupKey, DeathsByInstall> groups = new HashMap<>();
                    Part.forEach(
                                    List.copyOf(sums.entrySet()),
                                    group -> count(
                                            group.getKey(), group.getValue().values(), query.interval()))
                            .forEach(groups::putAll);
                    Map<Long, String> ids = subject.worstIds(query.app().number(), groups.values());
                    Map<GroupKey, Installs.Dead> figures = new HashMap<>();
                    groups.forEach(
                            (group, deaths) -> figures.put(group, deaths.figures(ids.get(deaths.worstInstall()))));
                    return figures;
                });
    }

    private static Map<GroupKey, DeathsByInstall> count(
            GroupKey group, Collection<DeadSessions> cells, @Nullable ChronoUnit interval) {
        if (interval == null) {
            var all = new DeathsByInstall(
                    cells.stream().mapToInt(DeadSessions::size).sum());
            cells.forEach(dead -> dead.forEach(all::add));
            return Map.of(group, all);
        }
        Map<GroupKey, DeathsByInstall> series = new HashMap<>();
        cells.forEach(dead -> dead.forEach((install, startedAt, ofOom) -> {
            Instant at = Instant.ofEpochMilli(startedAt).truncatedTo(interval);
            series.computeIfAbsent(
                            new GroupKey(at, group.dimensions(), group.values()), added -> new DeathsByInstall(0))
                    .add(install, startedAt, ofOom);
        }));
        return series;
    }
}
