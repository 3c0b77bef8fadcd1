package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Part;
import dev.headroom.ooms.DeathRepeats;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.RepeatedDeaths;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.SessionCounts;
import dev.headroom.rollup.Tally;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Reads the deaths that the gate judges. They and the sessions are counted by the rollups, which outlast the sessions'
 * rows. The rows add what only they know: which deaths are those of one install.
 */
@Component
class DeathReader {
    /**
     * @param anonymous the deaths without an install id, so that a crash loop among them can't be seen
     * @param sessions by day and stratum, earliest first
     */
    record Deaths(DeathTable ooms, DeathTable kills, long anonymous, List<Group<Long>> sessions) {}

    private record Counted(long sessions, long ooms, long killReporting, long kills) {
        static Counted of(Tally sessions) {
            return new Counted(
                    sessions.count(SessionCounts.ALL),
                    SessionCounts.byOomKind(sessions).values().stream()
                            .mapToLong(Long::longValue)
                            .sum(),
                    sessions.count(SessionCounts.KILL_REPORTING),
                    sessions.count(SessionCounts.KILLED));
        }
    }

    private final Rollups rollups;
    private final DeathRepeats repeats;

    DeathReader(Rollups rollups, DeathRepeats repeats) {
        this.rollups = rollups;
        this.repeats = repeats;
    }

    /** The query must be filtered to the two sides. */
    Deaths read(Query sides, Question asked) {
        Query query = DeathRepeats.inStrata(sides, asked.by());
        Part<RepeatedDeaths.ByKind> repeating = Part.start(() -> repeats.read(sides, asked.by()));
        List<Group<Counted>> counted = rollups.read(
                query, List.of(Measure.SESSIONS), (key, summary) -> Counted.of(summary.of(Measure.SESSIONS)));
        RepeatedDeaths.ByKind repeated = repeating.result();
        Set<Stratum> knownToReport = knownToReportKills(counted);
        var ooms = new DeathTable();
        var kills = new DeathTable();
        long anonymous = 0;
        for (Group<Counted> group : counted) {
            GroupKey key = group.key();
            Counted figures = group.figures();
            RepeatedDeaths died = repeated.ooms().getOrDefault(key, RepeatedDeaths.NONE);
            RepeatedDeaths killed = repeated.kills().getOrDefault(key, RepeatedDeaths.NONE);
            Side side = asked.side(key.value(asked.by()));
            add(ooms, key, side, figures.sessions(), figures.ooms(), died);
            long watched = knownToReport.contains(Stratum.of(key)) ? figures.killReporting() : figures.sessions();
            // The sessions of a loop of OOMs would water down the rate of kills.
            add(
                    kills,
                    key,
                    side,
                    watched - Math.round((double) died.repeats() * watched / Math.max(1, figures.sessions())),
                    figures.kills(),
                    killed);
            anonymous += died.anonymous() + killed.anonymous();
        }
        List<Group<Long>> sessions = counted.stream()
                .map(group -> new Group<>(group.key(), group.figures().sessions()))
                .toList();
        return new Deaths(ooms, kills, anonymous, sessions);
    }

    private static void add(
            DeathTable table, GroupKey key, Side side, long sessions, long deaths, RepeatedDeaths rows) {
        // The rows can be seconds ahead of the rollups. They can also have expired, and such a death stands alone.
        long firsts = Math.max(rows.firsts(), deaths - rows.repeats());
        table.add(
                Stratum.of(key),
                requireNonNull(key.at()).toEpochMilli(),
                side,
                new DeathCounts(Math.max(sessions - rows.repeats(), firsts), firsts, rows.repeats()),
                rows.installDays() + firsts - rows.firsts());
    }

    /**
     * Kills are set against the sessions whose device would report one. A device that names no API level is known to do
     * so only once it has, and in a stratum of such devices both sides' rates would be 100%. Those strata are left out
     * here, and all their sessions count.
     */
    private static Set<Stratum> knownToReportKills(List<Group<Counted>> counted) {
        return counted.stream()
                .collect(Collectors.groupingBy(
                        group -> Stratum.of(group.key()), Collectors.mapping(Group::figures, Collectors.toList())))
                .entrySet()
                .stream()
                .filter(stratum -> stratum.getValue().stream().allMatch(figures -> figures.kills() == 0)
                        || stratum.getValue().stream()
                                .anyMatch(figures -> figures.killReporting() > figures.kills() + figures.ooms()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
