package dev.headroom.findings;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.reports.Exits;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.Words;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.Summary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Processes that the system ends for memory. Each process is judged alone: a service that dies in a quarter of its runs
 * would vanish among the sessions of the main one.
 */
@Component
class KillRules implements RuleSet {
    private static final int MIN_KILLS = 10;
    private static final double MANY = 0.01;
    private static final double VERY_MANY = 0.05;

    /** Android may end background work at any time, so some of this is normal. */
    private static final double MANY_IN_BACKGROUND = 0.1;

    private static final String REMEDY =
            "Android kills by the whole process's memory, not by its Java heap, and throws no error. Compare its anonymous memory between versions, and release bitmaps, players and caches in onTrimMemory.";

    private static final List<Measure> MEASURES = List.of(Measure.SESSIONS, Measure.EXITS);

    private final Rollups rollups;

    KillRules(Rollups rollups) {
        this.rollups = rollups;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        // The rollups that tell processes apart are large, so they are read once, and the classes are added up here.
        Map<String, List<Group<Summary>>> byProcess = rollups
                .<Summary>read(
                        query.groupedBy(Dimension.PROCESS, Dimension.DEVICE_CLASS), MEASURES, (key, summary) -> summary)
                .stream()
                .collect(groupingBy(group -> group.value(Dimension.PROCESS), LinkedHashMap::new, toList()));
        FleetSlice fleet = FleetSlice.fleet(classes, query);
        List<Finding> found = new ArrayList<>();
        byProcess.forEach((process, groups) -> {
            List<Finding> onClasses = new ArrayList<>();
            var all = new Summary();
            for (Group<Summary> group : groups) {
                FleetSlice slice = FleetSlice.among(classes, query, group.value(Dimension.DEVICE_CLASS));
                kills(slice, process, group.figures()).ifPresent(onClasses::add);
                MEASURES.forEach(measure -> all.of(measure).add(group.figures().of(measure)));
            }
            found.addAll(onClasses);
            // Kills that are spread over the classes may be too few on each.
            if (onClasses.isEmpty()) {
                kills(fleet, process, all).ifPresent(found::add);
            }
            for (Exits.Ended ended : Exits.split(all.of(Measure.EXITS))) {
                backgroundKills(fleet, process, ended).ifPresent(found::add);
            }
        });
        return found;
    }

    private static Optional<Finding> kills(FleetSlice slice, String process, Summary summary) {
        OomRate counts = OomRate.of(summary.of(Measure.SESSIONS));
        if (counts == null) {
            return Optional.empty();
        }
        double rate = requireNonNullElse(counts.killRate(), 0.0);
        if (counts.killReportingSessions() < FleetSlice.MIN_SESSIONS
                || counts.killedSessions() < MIN_KILLS
                || rate < MANY) {
            return Optional.empty();
        }
        return Optional.of(slice.finding(
                        FindingKind.MEMORY_KILLS,
                        rate >= VERY_MANY ? Severity.HIGH : Severity.MEDIUM,
                        "The system kills the process " + process + " for memory")
                .about(process)
                .concerns(counts.killedSessions())
                .summary(
                        "%,d of the %,d sessions that can report it (%s) were killed while in use, or by the memory limiter.",
                        counts.killedSessions(), counts.killReportingSessions(), Words.percent(rate))
                .evidence("killedSessions", counts.killedSessions())
                .evidence("killReportingSessions", counts.killReportingSessions())
                .evidence("killRate", rate)
                .link(slice.where(Dimension.PROCESS, process).report("oom-rate") + "&groupBy=")
                .remedy(REMEDY));
    }

    private static Optional<Finding> backgroundKills(FleetSlice fleet, String process, Exits.Ended ended) {
        if (!ended.isBackgroundKill() || ended.sessions() < MIN_KILLS || ended.share() < MANY_IN_BACKGROUND) {
            return Optional.empty();
        }
        return Optional.of(fleet.finding(
                        FindingKind.BACKGROUND_KILLS,
                        Severity.MEDIUM,
                        "The system kills the process " + process + " for memory during background work")
                .about(process)
                .concerns(ended.sessions())
                .summary(
                        "%,d sessions ended so, %s of those whose exit is known.",
                        ended.sessions(), Words.percent(ended.share()))
                .evidence("sessions", ended.sessions())
                .evidence("share", ended.share())
                .link(fleet.where(Dimension.PROCESS, process).report("exits"))
                .remedy(REMEDY));
    }
}
