package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Cutoffs;
import dev.headroom.database.Part;
import dev.headroom.ooms.DeathRepeats;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Query;
import dev.headroom.query.RepeatedDeaths;
import dev.headroom.query.SampledPeaks;
import dev.headroom.query.Window;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.SessionCounts;
import dev.headroom.rollup.Tally;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Reads what the gate judges. Sessions and deaths are counted by the rollups, which outlast the sessions' rows. The
 * rows add what only they know: which deaths and peaks are those of one install.
 */
@Component
class ComparisonReader {
    /** Peaks are read for about this many sessions of a side, which fix their ratio to within a few percent. */
    static final int PEAKS_A_SIDE = 20_000;

    /**
     * @param anonymousDeaths have no install id, so a crash loop among them can't be seen
     * @param peaksFrom sessions that started earlier have expired, and their peaks with them
     * @param peaksSampled whether a side had too many sessions to read all their peaks
     */
    record Tables(
            DeathTable ooms,
            DeathTable kills,
            PeakTable heapPeaks,
            PeakTable anonPeaks,
            long anonymousDeaths,
            Instant peaksFrom,
            boolean peaksSampled) {}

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
    private final Cutoffs cutoffs;

    ComparisonReader(Rollups rollups, DeathRepeats repeats, Cutoffs cutoffs) {
        this.rollups = rollups;
        this.repeats = repeats;
        this.cutoffs = cutoffs;
    }

    /** The query must be filtered to the two sides. */
    Tables read(Query sides, Question asked) {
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
            long watched = knownToReport.contains(stratum(key)) ? figures.killReporting() : figures.sessions();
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

        boolean byDay = ooms.sharesDays();
        Window window = peakWindow(query.window(), counted, byDay, asked);
        Map<String, Double> shares = sampleShares(counted, window, asked);
        List<PeakTable.Peak> heap = new ArrayList<>();
        List<PeakTable.Peak> anon = new ArrayList<>();
        Map<GroupKey, Stratum> strata = new HashMap<>();
        SampledPeaks.forEach(rollups.sessionRows(query.during(window)), asked.by(), shares, session -> {
            GroupKey key = session.group();
            Stratum stratum = strata.computeIfAbsent(key, ComparisonReader::stratum);
            Side side = asked.side(key.value(asked.by()));
            if (session.heapBytes() != null) {
                heap.add(new PeakTable.Peak(stratum, day(key), side, session.install(), session.heapBytes()));
            }
            if (session.anonBytes() != null) {
                anon.add(new PeakTable.Peak(stratum, day(key), side, session.install(), session.anonBytes()));
            }
        });
        List<PeakTable> peaks = Part.forEach(List.of(heap, anon), some -> new PeakTable(some, byDay));
        return new Tables(
                ooms,
                kills,
                peaks.get(0),
                peaks.get(1),
                anonymous,
                cutoffs.rawStart(),
                shares.values().stream().anyMatch(share -> share < 1));
    }

    private static void add(
            DeathTable table, GroupKey key, Side side, long sessions, long deaths, RepeatedDeaths rows) {
        // The rows can be seconds ahead of the rollups. They can also have expired, and such a death stands alone.
        long firsts = Math.max(rows.firsts(), deaths - rows.repeats());
        table.add(
                stratum(key),
                day(key),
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
                        group -> stratum(group.key()), Collectors.mapping(Group::figures, Collectors.toList())))
                .entrySet()
                .stream()
                .filter(stratum -> stratum.getValue().stream().allMatch(figures -> figures.kills() == 0)
                        || stratum.getValue().stream()
                                .anyMatch(figures -> figures.killReporting() > figures.kills() + figures.ooms()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /**
     * Past raw retention only the sessions with an OOM or a leak are left, whose peaks are not typical. And where days
     * are compared one by one, those before the later side's first tell nothing, and need not be read.
     */
    private Window peakWindow(Window window, List<Group<Counted>> counted, boolean byDay, Question asked) {
        List<Instant> starts = new ArrayList<>(List.of(window.from(), cutoffs.rawStart()));
        if (byDay) {
            for (String value : asked.both()) {
                counted.stream()
                        .filter(group -> group.value(asked.by()).equals(value))
                        .findFirst()
                        .ifPresent(
                                group -> starts.add(requireNonNull(group.key().at())));
            }
        }
        Instant from = Collections.max(starts);
        return new Window(from.isAfter(window.to()) ? window.to() : from, window.to());
    }

    private static Map<String, Double> sampleShares(List<Group<Counted>> counted, Window window, Question asked) {
        long firstDay = window.from().truncatedTo(ChronoUnit.DAYS).toEpochMilli();
        Map<String, Double> shares = new HashMap<>();
        for (String value : asked.both()) {
            double sessions = counted.stream()
                    .filter(group -> group.value(asked.by()).equals(value) && day(group.key()) >= firstDay)
                    .mapToLong(group -> group.figures().sessions())
                    .sum();
            shares.put(value, Math.min(1, PEAKS_A_SIDE / sessions));
        }
        return shares;
    }

    private static Stratum stratum(GroupKey key) {
        return new Stratum(
                key.value(Dimension.DEVICE_CLASS),
                key.value(Dimension.PROCESS),
                key.value(Dimension.ORIGIN),
                key.value(Dimension.FOREGROUND));
    }

    private static long day(GroupKey key) {
        return requireNonNull(key.at()).toEpochMilli();
    }
}
