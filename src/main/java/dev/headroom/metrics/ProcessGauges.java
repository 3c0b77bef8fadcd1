package dev.headroom.metrics;

import dev.headroom.apps.App;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.query.Window;
import dev.headroom.reports.Exits;
import dev.headroom.reports.OomRate;
import dev.headroom.reports.OomRates;
import dev.headroom.reports.PlayLimits;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.springframework.stereotype.Component;

/** One app's gauges on the memory of whole processes: kills, exits, and Play's limits. */
@Component
class ProcessGauges {
    private static final int MAX_PROCESSES = 8;

    private final OomRates rates;
    private final Exits exits;
    private final PlayLimits play;

    ProcessGauges(OomRates rates, Exits exits, PlayLimits play) {
        this.rates = rates;
        this.exits = exits;
        this.play = play;
    }

    void addTo(Scrape scrape, App app, Instant now) {
        addKills(
                scrape.with("window", Span.DAY.label),
                Query.of(app, Window.last(Span.DAY.length, now), Dimension.PROCESS));
        for (Group<PlayLimits.Standing> group : play.standings(Query.of(app, Window.last(PlayLimits.WINDOW, now)))) {
            addPlay(scrape.with("window", PlayLimits.WINDOW.toDays() + "d"), group.figures());
        }
    }

    private void addKills(Scrape scrape, Query byProcess) {
        List<Group<OomRate>> busiest = rates.rates(byProcess).stream()
                .sorted(Comparator.comparingLong(group -> -group.figures().sessions()))
                .limit(MAX_PROCESSES)
                .toList();
        if (busiest.isEmpty()) {
            return;
        }
        for (Group<OomRate> group : busiest) {
            Scrape process = scrape.with("process", group.value(Dimension.PROCESS));
            OomRate rate = group.figures();
            process.gauge(
                    "process.killed.sessions", "Sessions that the system ended for memory", rate.killedSessions());
            process.gauge(
                    "process.kill.ratio", "The share killed, of the sessions that can report a kill", rate.killRate());
        }
        List<String> names =
                busiest.stream().map(group -> group.value(Dimension.PROCESS)).toList();
        for (Group<Exits.Ended> group : exits.endings(byProcess.where(Dimension.PROCESS, names))) {
            Exits.Ended ended = group.figures();
            scrape.with(
                            "process",
                            group.value(Dimension.PROCESS),
                            "reason",
                            ended.reason().toString(),
                            "state",
                            ended.state())
                    .gauge("exit.sessions", "Sessions by why and in which state they ended", ended.sessions());
        }
    }

    private static void addPlay(Scrape window, PlayLimits.Standing standing) {
        Scrape scrape = window.with(
                "ram_tier",
                standing.ramTier().toString(),
                "state",
                standing.state().toString());
        scrape.gauge("play.snapshots", "Snapshots behind the estimate of Play's figure", standing.snapshots());
        scrape.gauge("play.anon.p90.bytes", "The p90 of anonymous RSS plus swap", standing.p90Bytes());
        scrape.gauge("play.limit.bytes", "Google Play's limit on the p90 of anonymous memory", standing.limitBytes());
        if (standing.status() != PlayLimits.Status.TOO_FEW) {
            scrape.gauge(
                    "play.limit.ratio",
                    "The p90 of anonymous memory over Play's limit, from 100 snapshots on",
                    standing.shareOfLimit());
        }
    }
}
