package dev.headroom.findings;

import dev.headroom.findings.Finding.Severity;
import dev.headroom.leaks.LeakStatus;
import dev.headroom.query.Query;
import dev.headroom.reports.Leak;
import dev.headroom.reports.Leaks;
import dev.headroom.reports.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The top leaks of each class, new and regressed ones first. */
@Component
class LeakRules implements Rules {
    private static final int PER_CLASS = 3;
    private static final int MIN_SESSIONS = 2;
    private static final Duration NEW_FOR = Duration.ofDays(7);

    private final Leaks leaks;

    LeakRules(Leaks leaks) {
        this.leaks = leaks;
    }

    @Override
    public List<Finding> find(Query query, List<Scope> classes) {
        List<Leak> open = leaks.ranked(query).stream()
                .filter(leak -> leak.status().needsAttention())
                .toList();
        return open.stream()
                .flatMap(leak -> leak.byDeviceClass().keySet().stream())
                .distinct()
                .map(deviceClass -> Scope.among(classes, query, deviceClass))
                .flatMap(scope -> open.stream()
                        .flatMap(leak -> finding(scope, leak).stream())
                        .sorted(Findings.RANK)
                        .limit(PER_CLASS))
                .toList();
    }

    private static Optional<Finding> finding(Scope scope, Leak leak) {
        long sessions = leak.byDeviceClass().getOrDefault(scope.deviceClass(), 0L);
        if (sessions < MIN_SESSIONS) {
            return Optional.empty();
        }
        String name = leak.leakingClass().substring(leak.leakingClass().lastIndexOf('.') + 1);
        Instant recently = scope.query().window().to().minus(NEW_FOR);
        Finding.Draft draft;
        String history = "";
        if (leak.status() == LeakStatus.REGRESSED) {
            draft = scope.finding("regressed_leak", Severity.HIGH, "Regressed leak: " + name);
            history = " It was resolved, and came back in " + leak.regressedIn() + ".";
        } else if (leak.firstSeenAt() != null && leak.firstSeenAt().isAfter(recently)) {
            draft = scope.finding("new_leak", leak.library() ? Severity.MEDIUM : Severity.HIGH, "New leak: " + name);
            history = " It was first seen in " + leak.firstVersion() + ".";
        } else {
            draft = scope.finding("leak", leak.library() ? Severity.LOW : Severity.MEDIUM, "Leak: " + name);
        }
        Long bytes = leak.retainedBytes();
        return Optional.of(draft.about(leak.signature())
                .concerns(sessions)
                .summary(
                        "%s held it in %,d sessions%s.%s",
                        leak.reference(),
                        sessions,
                        bytes == null ? "" : ", retaining " + Words.mib(bytes) + " on average",
                        history)
                .evidence("sessions", sessions)
                .evidence("installs", leak.installsByDeviceClass().get(scope.deviceClass()))
                .evidence("retainedBytes", bytes)
                .link(scope.report("leaks/" + leak.signature()))
                .remedy(leak.advice()));
    }
}
