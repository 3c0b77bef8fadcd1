package dev.headroom.findings;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.reports.Exits;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.reports.Words;
import java.util.ArrayList;
import java.util.List;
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

    private final OomRates rates;
    private final Exits exits;

    KillRules(OomRates rates, Exits exits) {
        this.rates = rates;
        this.exits = exits;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        FleetSlice fleet = FleetSlice.fleet(classes, query);
        List<Finding> found = new ArrayList<>();
        for (Group<OomRate> group : rates.rates(query.groupedBy(Dimension.PROCESS, Dimension.DEVICE_CLASS))) {
            kills(FleetSlice.among(classes, query, group.value(Dimension.DEVICE_CLASS)), group)
                    .ifPresent(found::add);
        }
        // Kills that are spread over the classes may be too few on each.
        for (Group<OomRate> group : rates.rates(query.groupedBy(Dimension.PROCESS))) {
            if (found.stream()
                    .noneMatch(finding -> group.value(Dimension.PROCESS).equals(finding.subject()))) {
                kills(fleet, group).ifPresent(found::add);
            }
        }
        for (Group<Exits.Ended> group : exits.endings(query.groupedBy(Dimension.PROCESS))) {
            backgroundKills(fleet, group).ifPresent(found::add);
        }
        return found;
    }

    private static Optional<Finding> kills(FleetSlice slice, Group<OomRate> group) {
        OomRate counts = group.figures();
        double rate = requireNonNullElse(counts.killRate(), 0.0);
        if (counts.killReportingSessions() < FleetSlice.MIN_SESSIONS
                || counts.killedSessions() < MIN_KILLS
                || rate < MANY) {
            return Optional.empty();
        }
        String process = group.value(Dimension.PROCESS);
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

    private static Optional<Finding> backgroundKills(FleetSlice fleet, Group<Exits.Ended> group) {
        Exits.Ended ended = group.figures();
        if (!ended.isBackgroundKill() || ended.sessions() < MIN_KILLS || ended.share() < MANY_IN_BACKGROUND) {
            return Optional.empty();
        }
        String process = group.value(Dimension.PROCESS);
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
