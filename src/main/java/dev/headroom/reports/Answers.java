package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.rollup.Rollups;
import dev.headroom.telemetry.Session;
import java.util.List;
import org.springframework.stereotype.Component;

/** Adds to a report what its query left out, so that a developer who sees nothing of a debug build learns why. */
@Component
public class Answers {

    /**
     * A report that has a shape of its own. In JSON, its fields and the count are those of one object.
     *
     * @param debugSessionsLeftOut those of debug builds that the window and filters would have let in
     */
    public record WithLeftOut<T>(@JsonUnwrapped T report, long debugSessionsLeftOut) {}

    private final OomRates rates;
    private final Rollups rollups;

    Answers(OomRates rates, Rollups rollups) {
        this.rollups = rollups;
        this.rates = rates;
    }

    public <T> Answer<T> ofGroups(Query query, List<Group<T>> groups) {
        return Answer.of(query, debugSessionsLeftOut(query), groups);
    }

    public <T> WithLeftOut<T> of(Query query, T report) {
        return new WithLeftOut<>(report, debugSessionsLeftOut(query));
    }

    /** How many sessions of debug builds a query leaves out. A snapshot's state says nothing of its session. */
    public long debugSessionsLeftOut(Query query) {
        if (!query.leavesOutDebugBuilds()) {
            return 0;
        }
        Query debug = query.groupedBy()
                .every(null)
                .without(Dimension.STATE)
                .without(Dimension.PLAY_TIER)
                .where(Dimension.ENVIRONMENT, Session.DEBUG_ENVIRONMENTS);
        return rates.rates(rollups.asFarAsKnown(debug)).stream()
                .mapToLong(group -> group.figures().sessions())
                .sum();
    }
}
