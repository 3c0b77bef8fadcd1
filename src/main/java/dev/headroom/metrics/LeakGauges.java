package dev.headroom.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.leaks.LeakStatus;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.reports.Leak;
import dev.headroom.reports.Leaks;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.stereotype.Component;

/** The worst leaks, and those that are new or back however small. Ignored and resolved ones are left out. */
@Component
class LeakGauges {
    private static final int WORST = 10;
    private static final int SEARCHED = 1000;
    private static final int FLAGGED = 20;

    private enum State {
        NEW,
        REGRESSED,
        OPEN
    }

    private final Leaks leaks;

    LeakGauges(Leaks leaks) {
        this.leaks = leaks;
    }

    void addDay(Scrape scrape, Query day, List<String> classes, List<String> versions) {
        Map<String, Scrape> worst = addWorst(scrape, needingAttention(day, WORST));
        Query shown = day.where(Dimension.DEVICE_CLASS, classes).where(Dimension.APP_VERSION, versions);
        for (Leaks.Spread spread : leaks.spread(shown, worst.keySet())) {
            addSessions(
                    requireNonNull(worst.get(spread.signature())).ofVersion(spread.appVersion()),
                    spread.deviceClass(),
                    spread.sessions());
        }
    }

    void addWeek(Scrape scrape, Query week) {
        List<Leak> all = needingAttention(week, SEARCHED);
        addWorst(scrape, all);
        for (State state : State.values()) {
            List<Leak> found = all.stream()
                    .filter(leak -> state(leak, week.window().from()) == state)
                    .toList();
            Scrape ofState = scrape.with("state", state.name().toLowerCase(Locale.ROOT));
            ofState.gauge("leak.groups", "Leaks reported in the window that need attention", found.size());
            if (state != State.OPEN) {
                found.stream().limit(FLAGGED).forEach(leak -> addFlagged(ofState, leak));
            }
        }
    }

    private List<Leak> needingAttention(Query query, int limit) {
        return leaks.ranking(query, limit).leaks().stream()
                .filter(leak -> leak.status().needsAttention())
                .toList();
    }

    /** Returns their labels by signature. */
    private static Map<String, Scrape> addWorst(Scrape scrape, List<Leak> ranked) {
        Map<String, Scrape> worst = new HashMap<>();
        for (Leak leak : ranked.stream().limit(WORST).toList()) {
            Scrape ofLeak = of(scrape, leak);
            for (String deviceClass : LabelValues.deviceClasses(leak.byDeviceClass())) {
                addSessions(
                        ofLeak, deviceClass, requireNonNull(leak.byDeviceClass().get(deviceClass)));
            }
            ofLeak.gauge(
                    "leak.retained.bytes", "What one of the worst leaks retains, on average", leak.retainedBytes());
            worst.put(leak.signature(), ofLeak);
        }
        return worst;
    }

    private static void addSessions(Scrape ofLeak, String deviceClass, long sessions) {
        ofLeak.with("device_class", deviceClass)
                .gauge("leak.sessions", "Sessions that reported one of the worst leaks", sessions);
    }

    private static void addFlagged(Scrape scrape, Leak leak) {
        String broughtBy = requireNonNullElse(leak.regressedIn(), requireNonNullElse(leak.firstVersion(), ""));
        of(scrape, leak)
                .with("app_version", broughtBy)
                .gauge("flagged.leak.sessions", "Sessions that reported a new or regressed leak", leak.sessions());
    }

    private static Scrape of(Scrape scrape, Leak leak) {
        return scrape.with(
                "signature", leak.signature(), "leaking_class", leak.leakingClass(), "pattern", leak.pattern());
    }

    private static State state(Leak leak, Instant newSince) {
        if (leak.status() == LeakStatus.REGRESSED) {
            return State.REGRESSED;
        }
        Instant firstSeen = leak.firstSeenAt();
        return firstSeen != null && firstSeen.isBefore(newSince) ? State.OPEN : State.NEW;
    }
}
