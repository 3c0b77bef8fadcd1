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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** One finding for each of the few worst leaks: the regressed ones, then the most harmful. */
@Component
class LeakRules implements Rules {
    private static final int SEARCHED = 100;
    private static final int LISTED = 5;
    private static final int CLASSES_LISTED = 16;
    private static final int MIN_SESSIONS = 2;

    private final Leaks leaks;

    LeakRules(Leaks leaks) {
        this.leaks = leaks;
    }

    /** {@link Findings} folds a leak's classes into one finding. */
    @Override
    public List<Finding> find(Query query, List<Scope> classes) {
        return leaks.needingAttention(query, SEARCHED).stream()
                .filter(leak -> leak.sessions() >= MIN_SESSIONS)
                .sorted(Comparator.comparing(leak -> !hasRegressed(leak)))
                .limit(LISTED)
                .flatMap(leak -> leak.byDeviceClass().entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(CLASSES_LISTED)
                        .map(ofClass ->
                                finding(Scope.among(classes, query, ofClass.getKey()), leak, ofClass.getValue())))
                .toList();
    }

    /** Every figure is the class's own, as its link shows them. */
    private static Finding finding(Scope scope, RankedLeak leak, long sessions) {
        LeakGroup group = leak.group();
        Long bytes = leak.retainedBytesByDeviceClass().get(scope.deviceClass());
        return draft(scope, leak)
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
                .evidence("installs", leak.installsByDeviceClass().get(scope.deviceClass()))
                .evidence("retainedBytes", bytes)
                .link(scope.report("leaks/" + group.signature()))
                .remedy(group.advice() + (group.ticket() == null ? "" : " Its ticket is " + group.ticket()));
    }

    private static Finding.Draft draft(Scope scope, RankedLeak leak) {
        String name = CodeNames.simpleName(leak.group().leakingClass());
        if (hasRegressed(leak)) {
            return scope.finding("regressed_leak", Severity.HIGH, "Regressed leak: " + name);
        }
        Severity severity = switch (leak.severity()) {
            case HIGH -> Severity.HIGH;
            case MEDIUM -> Severity.MEDIUM;
            case LOW -> Severity.LOW;
        };
        return leak.isNew()
                ? scope.finding("new_leak", severity, "New leak: " + name)
                : scope.finding("leak", severity, "Leak: " + name);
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
