package dev.headroom.ooms;

import dev.headroom.query.GroupKey;
import dev.headroom.query.Installs;
import dev.headroom.query.Query;
import dev.headroom.recaps.Recaps;
import dev.headroom.rollup.AdmittedValues;
import dev.headroom.rollup.Rollups;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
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
                    sums.forEach((group, cells) ->
                            cells.values().forEach(dead -> count(dead, group, query.interval(), groups)));
                    Map<Long, String> ids = subject.worstIds(query.app().number(), groups.values());
                    Map<GroupKey, Installs.Dead> figures = new HashMap<>();
                    groups.forEach(
                            (group, deaths) -> figures.put(group, deaths.figures(ids.get(deaths.worstInstall()))));
                    return figures;
                });
    }

    private static void count(
            DeadSessions dead, GroupKey group, @Nullable ChronoUnit interval, Map<GroupKey, DeathsByInstall> into) {
        if (interval == null) {
            dead.forEach(into.computeIfAbsent(group, added -> new DeathsByInstall())::add);
            return;
        }
        dead.forEach((install, startedAt, ofOom) -> {
            Instant at = Instant.ofEpochMilli(startedAt).truncatedTo(interval);
            into.computeIfAbsent(new GroupKey(at, group.dimensions(), group.values()), added -> new DeathsByInstall())
                    .add(install, startedAt, ofOom);
        });
    }
}
