package dev.headroom.findings;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.ooms.SessionOoms;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.query.SessionSql;
import dev.headroom.reports.Words;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.Tally;
import dev.headroom.telemetry.OomKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** What a class's deaths have in common. An install counts once a day, so a crash loop makes no finding. */
@Component
class OomRules implements Rules {
    private static final int MIN_OOMS = 10;
    private static final int MIN_SNAPSHOTS = 100;
    private static final double CHANCE = 0.01;
    private static final double OVER_REPRESENTED = 2;

    private record Deaths(Tally byKind, Tally byScreen) {}

    private final Rollups rollups;

    OomRules(Rollups rollups) {
        this.rollups = rollups;
    }

    @Override
    public List<Finding> find(Query query, List<Scope> classes) {
        Map<String, Deaths> deaths = deaths(query);
        List<Finding> found = new ArrayList<>();
        for (Scope scope : classes) {
            Deaths own = deaths.get(scope.deviceClass());
            if (own != null) {
                dominantKind(scope, own.byKind().counts()).ifPresent(found::add);
                found.addAll(screens(scope, own.byScreen().counts()));
            }
        }
        return found;
    }

    private Map<String, Deaths> deaths(Query query) {
        SessionSql sql = rollups.sessionRows(query);
        Map<String, Deaths> deaths = new HashMap<>();
        sql.statement("""
                select group_values, oom_kind, screen, count(*) as deaths from (
                    select distinct on (install, day) %s, %s collate "C" as install, date_trunc('day', s.started_at, 'UTC') as day, s.oom_kind, o.screen
                    from sessions s %s
                    where %s and s.oom_kind is not null
                    order by install, day, s.started_at) died
                group by 1, 2, 3""".formatted(
                                sql.group("s.started_at"),
                                SessionSql.INSTALL,
                                SessionOoms.JOIN_FATAL,
                                sql.where("s.started_at")))
                .query((RowCallbackHandler) row -> {
                    Deaths own = deaths.computeIfAbsent(
                            sql.key(row).value(Dimension.DEVICE_CLASS), added -> new Deaths(new Tally(), new Tally()));
                    own.byKind().add(row.getString("oom_kind"), row.getLong("deaths"));
                    String screen = row.getString("screen");
                    if (screen != null) {
                        own.byScreen().add(screen, row.getLong("deaths"));
                    }
                });
        return deaths;
    }

    private static Optional<Finding> dominantKind(Scope scope, Map<String, Long> byKind) {
        long all = sum(byKind);
        Map.Entry<String, Long> top = byKind.entrySet().iterator().next();
        OomKind kind = OomKind.of(top.getKey());
        long ooms = top.getValue();
        if (kind == OomKind.UNKNOWN || ooms < MIN_OOMS || chanceOfAtLeast(ooms, all, 0.5) > CHANCE) {
            return Optional.empty();
        }
        OomAdvice advice = OomAdvice.of(kind);
        double share = (double) ooms / all;
        return Optional.of(scope.finding("dominant_oom_kind", Severity.HIGH, "Most OOMs come from " + advice.cause())
                .about(kind.toString())
                .concerns(ooms)
                .summary("%,d of %,d fatal OOMs (%s) came from %s.", ooms, all, Words.percent(share), advice.cause())
                .evidence("ooms", ooms)
                .evidence("allOoms", all)
                .evidence("share", share)
                .link(scope.report("ooms") + "&kind=" + kind)
                .remedy(advice.remedy()));
    }

    private static List<Finding> screens(Scope scope, Map<String, Long> byScreen) {
        Map<String, Long> snapshots = scope.summary().of(Measure.SCREENS).counts();
        long allSnapshots = sum(snapshots);
        long all = sum(byScreen);
        List<Finding> found = new ArrayList<>();
        byScreen.forEach((screen, ooms) -> {
            if (ooms < MIN_OOMS || allSnapshots < MIN_SNAPSHOTS) {
                return;
            }
            // Past the cap on names, any of the snapshots under "other" could be this screen's.
            long seen = snapshots.getOrDefault(screen, 0L) + snapshots.getOrDefault(Dimension.OTHER, 0L);
            double usual = Math.min(1, (double) seen / allSnapshots);
            double share = (double) ooms / all;
            if (share >= OVER_REPRESENTED * usual && chanceOfAtLeast(ooms, all, usual) * snapshots.size() <= CHANCE) {
                found.add(
                        scope.finding("oom_screen", Severity.HIGH, "OOMs gather on the screen " + screen)
                                .about(screen)
                                .concerns(ooms)
                                .summary(
                                        "It has %s of the fatal OOMs that name a screen (%,d of %,d), but %s of the snapshots.",
                                        Words.percent(share), ooms, all, Words.percent(usual))
                                .evidence("ooms", ooms)
                                .evidence("allOoms", all)
                                .evidence("share", share)
                                .evidence("snapshotShare", usual)
                                .link(scope.report("ooms"))
                                .remedy(
                                        "Take a heap dump on this screen, on a device of this class. Load what it shows in pages and at display size, and release it on leaving."));
            }
        });
        return found;
    }

    private static double chanceOfAtLeast(long count, long trials, double probability) {
        return BinomialDistribution.of(Math.toIntExact(trials), probability)
                .survivalProbability(Math.toIntExact(count - 1));
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
