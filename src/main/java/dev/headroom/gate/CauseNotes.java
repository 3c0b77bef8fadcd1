package dev.headroom.gate;

import dev.headroom.causes.Cause;
import dev.headroom.causes.CauseRankings;
import dev.headroom.causes.RankedCause;
import dev.headroom.dumps.Death;
import dev.headroom.dumps.Deaths;
import dev.headroom.query.Query;
import dev.headroom.reports.Words;
import dev.headroom.triage.TriageStatus;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Says what each side dies of. Graphs are few and no fair sample, so they explain a verdict and never decide one. */
@Component
class CauseNotes {
    private static final int LISTED = 3;

    private final Deaths deaths;
    private final CauseRankings causes;

    CauseNotes(Deaths deaths, CauseRankings causes) {
        this.deaths = deaths;
        this.causes = causes;
    }

    /**
     * The candidate's worst causes, and then the baseline's worst if the candidate lacks it, as it does after a fix.
     */
    List<String> of(Query baseline, Query candidate) {
        List<Death> after = deaths.within(candidate);
        if (after.isEmpty()) {
            return List.of();
        }
        List<Death> before = deaths.within(baseline);
        return Stream.concat(worst(candidate, LISTED), worst(baseline, 1).filter(cause -> count(cause, after) == 0))
                .map(cause -> Words.format(
                        "%s filled the heap in %,d of the candidate's %,d graphs of deaths, and in %,d of the baseline's %,d.",
                        cause.name(), count(cause, after), after.size(), count(cause, before), before.size()))
                .toList();
    }

    private Stream<Cause> worst(Query side, int limit) {
        return causes.worst(side, limit).stream()
                .map(RankedCause::cause)
                .filter(cause -> cause.status() != TriageStatus.IGNORED);
    }

    private static long count(Cause cause, List<Death> side) {
        return side.stream()
                .filter(death -> cause.signature().equals(death.signature()))
                .count();
    }
}
