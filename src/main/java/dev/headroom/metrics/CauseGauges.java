package dev.headroom.metrics;

import dev.headroom.causes.Cause;
import dev.headroom.causes.CauseRankings;
import dev.headroom.causes.RankedCause;
import dev.headroom.query.Query;
import org.springframework.stereotype.Component;

/** The worst causes of death that are open or back. */
@Component
class CauseGauges {
    private static final int WORST = 10;

    private final CauseRankings causes;

    CauseGauges(CauseRankings causes) {
        this.causes = causes;
    }

    void addTo(Scrape scrape, Query query) {
        for (RankedCause ranked : causes.needingAttention(query, WORST)) {
            Cause cause = ranked.cause();
            Scrape own = scrape.with(
                    "signature",
                    cause.signature(),
                    "reference",
                    cause.name(),
                    "state",
                    cause.status().toString());
            own.gauge(
                    "oom.cause.graphs", "Heap graphs of deaths that one of the worst causes explains", ranked.dumps());
            own.gauge("oom.cause.ratio", "A cause's share of all graphs of deaths", ranked.share());
            own.gauge(
                    "oom.cause.deaths",
                    "The full-heap OOMs that a cause's graphs imply",
                    ranked.implied() == null ? null : ranked.implied().deaths());
        }
    }
}
