package dev.headroom.advice;

import dev.headroom.advice.Finding.Severity;
import dev.headroom.reports.Leak;
import dev.headroom.reports.Leaks;
import dev.headroom.rollup.Query;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The top leaks of each class. */
@Component
class LeakRules implements Rules {
    private static final int PER_CLASS = 3;
    private static final int MIN_SESSIONS = 3;

    private final Leaks leaks;

    LeakRules(Leaks leaks) {
        this.leaks = leaks;
    }

    @Override
    public List<Finding> find(Query query, List<Scope> classes) {
        List<Leak> all = leaks.ranked(query);
        return classes.stream()
                .flatMap(scope -> all.stream()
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
        Long bytes = leak.retainedBytes();
        return Optional.of(scope.finding("leak", leak.library() ? Severity.LOW : Severity.MEDIUM, name + " leaks")
                .about(leak.signature())
                .concerns(sessions)
                .summary(
                        "%s held it in %,d sessions%s.",
                        leak.reference(),
                        sessions,
                        bytes == null ? "" : ", retaining " + Words.mib(bytes) + " on average")
                .evidence("sessions", sessions)
                .evidence("retainedBytes", bytes)
                .link(scope.report("leaks/" + leak.signature()))
                .remedy(leak.advice()));
    }
}
