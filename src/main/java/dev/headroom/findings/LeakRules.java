package dev.headroom.findings;

import static java.util.Objects.requireNonNull;

import dev.headroom.art.CodeNames;
import dev.headroom.findings.Finding.Severity;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.query.Query;
import dev.headroom.reports.Leaks;
import dev.headroom.reports.RankedLeak;
import dev.headroom.reports.Words;
import dev.headroom.triage.FixEvidence;
import dev.headroom.triage.TriageStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** One finding for each of the few worst leaks: the regressed ones, then the most harmful. */
@Component
class LeakRules implements RuleSet {
    private static final int SEARCHED = 25;
    private static final int LISTED = 5;
    private static final int CLASSES_LISTED = 16;
    private static final int MIN_SESSIONS = 2;

    private final Leaks leaks;

    LeakRules(Leaks leaks) {
        this.leaks = leaks;
    }

    /** {@link Findings} folds a leak's classes into one finding. */
    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        return Stream.concat(
                        leaks.regressed(query, SEARCHED).stream(),
                        leaks.needingAttention(query, SEARCHED).stream().filter(leak -> !hasRegressed(leak)))
                .filter(leak -> leak.sessions() >= MIN_SESSIONS)
                .limit(LISTED)
                .flatMap(leak -> leak.byDeviceClass().entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(CLASSES_LISTED)
                        .map(ofClass ->
                                finding(FleetSlice.among(classes, query, ofClass.getKey()), leak, ofClass.getValue())))
                .toList();
    }

    /** Every figure is the class's own, as its link shows them. */
    private static Finding finding(FleetSlice slice, RankedLeak leak, long sessions) {
        LeakGroup group = leak.group();
        Long bytes = leak.retainedBytesByDeviceClass().get(slice.deviceClass());
        return draft(slice, leak)
                .about(group.signature())
                .concerns(sessions)
                .summary(
                        "%s held it in %,d %s%s.%s",
                        group.reference(),
                        sessions,
                        sessions == 1 ? "session" : "sessions",
                        bytes == null ? "" : ", retaining " + Words.mib(bytes) + " on average",
                        history(leak))
                .evidence("sessions", sessions)
                .evidence("installs", leak.installsByDeviceClass().get(slice.deviceClass()))
                .evidence("retainedBytes", bytes)
                .link(slice.report("leaks/" + group.signature()))
                .remedy(group.advice() + (group.ticket() == null ? "" : " Its ticket is " + group.ticket()));
    }

    private static Finding.Draft draft(FleetSlice slice, RankedLeak leak) {
        String name = CodeNames.simpleName(leak.group().leakingClass());
        if (hasRegressed(leak)) {
            return slice.finding(FindingKind.REGRESSED_LEAK, Severity.HIGH, "Regressed leak: " + name);
        }
        Severity severity = switch (leak.severity()) {
            case HIGH -> Severity.HIGH;
            case MEDIUM -> Severity.MEDIUM;
            case LOW -> Severity.LOW;
        };
        return leak.isNew()
                ? slice.finding(FindingKind.NEW_LEAK, severity, "New leak: " + name)
                : slice.finding(FindingKind.LEAK, severity, "Leak: " + name);
    }

    private static String history(RankedLeak leak) {
        LeakGroup group = leak.group();
        if (hasRegressed(leak)) {
            FixEvidence fix = requireNonNull(group.fix());
            return Words.format(
                    " It was resolved, and came back in %s: %,d of %,d analyses since the fix found it.",
                    requireNonNull(group.regressedIn()), fix.reports(), fix.analyses());
        }
        return leak.isNew() ? " It was first seen in " + group.firstVersion() + "." : "";
    }

    private static boolean hasRegressed(RankedLeak leak) {
        return leak.group().status() == TriageStatus.REGRESSED;
    }
}
