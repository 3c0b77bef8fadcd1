package dev.headroom.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.leaks.LeakCaps;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakReach;
import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.reports.Leaks;
import dev.headroom.reports.RankedLeak;
import dev.headroom.triage.FixEvidence;
import dev.headroom.triage.TriageStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.stereotype.Component;

/** The worst leaks, those that are new or back however small, and how the latest fixes hold. */
@Component
class LeakGauges {
    private static final int WORST = 10;
    private static final int FLAGGED = 20;

    private enum State {
        NEW,
        REGRESSED,
        OPEN;

        static State of(RankedLeak leak) {
            if (leak.group().status() == TriageStatus.REGRESSED) {
                return REGRESSED;
            }
            return leak.isNew() ? NEW : OPEN;
        }
    }

    private final Leaks leaks;
    private final LeakReach reach;
    private final LeakCaps caps;

    LeakGauges(Leaks leaks, LeakReach reach, LeakCaps caps) {
        this.leaks = leaks;
        this.reach = reach;
        this.caps = caps;
    }

    void addDay(Scrape scrape, Query day, List<String> classes, List<String> versions) {
        Map<String, Scrape> worst = addWorst(scrape, leaks.needingAttention(day, WORST));
        if (worst.isEmpty()) {
            return;
        }
        Query shown = day.where(Dimension.DEVICE_CLASS, classes).where(Dimension.APP_VERSION, versions);
        for (LeakReach.Spread spread : reach.spread(shown, worst.keySet())) {
            addSessions(
                    requireNonNull(worst.get(spread.signature())).ofVersion(spread.appVersion()),
                    spread.deviceClass(),
                    spread.sessions());
        }
    }

    void addWeek(Scrape scrape, Query week) {
        // The cap on an app's groups bounds these.
        List<RankedLeak> all = leaks.needingAttention(week, Integer.MAX_VALUE);
        addWorst(scrape, all);
        for (State state : State.values()) {
            List<RankedLeak> found =
                    all.stream().filter(leak -> State.of(leak) == state).toList();
            Scrape ofState = scrape.with("state", state.name().toLowerCase(Locale.ROOT));
            ofState.gauge("leak.groups", "Leaks reported in the window that need attention", found.size());
            if (state != State.OPEN) {
                found.stream().limit(FLAGGED).forEach(leak -> addFlagged(ofState, leak));
            }
        }
    }

    /** The figures that have no window. */
    void addAllTime(Scrape scrape, App app) {
        LeakCaps.Full full = caps.full(app.number());
        String help = "1 while the leak groups, or the versions of one, are at their cap";
        scrape.with("cap", "groups").gauge("leak.cap.full", help, full.groups() ? 1 : 0);
        scrape.with("cap", "versions").gauge("leak.cap.full", help, full.versions() ? 1 : 0);
        for (LeakGroup group : leaks.fixes(app)) {
            FixEvidence fix = requireNonNull(group.fix());
            Scrape ofLeak = of(scrape, group);
            ofLeak.gauge(
                    "leak.fix.analyses",
                    "Analyses of the versions that should have a resolved leak's fix",
                    fix.analyses());
            ofLeak.gauge("leak.fix.reports", "Analyses since a fix that still found the leak", fix.reports());
            ofLeak.gauge(
                    "leak.fix.share.high.ratio",
                    "What the leak's true share since its fix is below, with 95% confidence",
                    fix.shareHigh());
        }
    }

    /** Returns their labels by signature. */
    private static Map<String, Scrape> addWorst(Scrape scrape, List<RankedLeak> ranked) {
        Map<String, Scrape> worst = new HashMap<>();
        for (RankedLeak leak : ranked.stream().limit(WORST).toList()) {
            Scrape ofLeak = of(scrape, leak.group());
            for (String deviceClass : LabelValues.deviceClasses(leak.byDeviceClass())) {
                addSessions(
                        ofLeak, deviceClass, requireNonNull(leak.byDeviceClass().get(deviceClass)));
            }
            ofLeak.gauge(
                    "leak.retained.bytes", "What one of the worst leaks retains, on average", leak.retainedBytes());
            ofLeak.gauge(
                    "leak.harm.bytes",
                    "What a leak retains, times the share of analyses that found it",
                    leak.harmBytes());
            worst.put(leak.group().signature(), ofLeak);
        }
        return worst;
    }

    private static void addSessions(Scrape ofLeak, String deviceClass, long sessions) {
        ofLeak.with("device_class", deviceClass)
                .gauge("leak.sessions", "Sessions that reported one of the worst leaks", sessions);
    }

    private static void addFlagged(Scrape scrape, RankedLeak leak) {
        LeakGroup group = leak.group();
        String broughtBy = requireNonNullElse(group.regressedIn(), requireNonNullElse(group.firstVersion(), ""));
        of(scrape, group)
                .with("app_version", broughtBy)
                .gauge("flagged.leak.sessions", "Sessions that reported a new or regressed leak", leak.sessions());
    }

    private static Scrape of(Scrape scrape, LeakGroup group) {
        return scrape.with(
                "signature", group.signature(), "leaking_class", group.leakingClass(), "pattern", group.pattern());
    }
}
