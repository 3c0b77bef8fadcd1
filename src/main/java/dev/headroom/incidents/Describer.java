package dev.headroom.incidents;

import dev.headroom.query.Dimension;
import java.util.List;

/**
 * Finds the smallest description that holds the excess deaths of one stretch.
 *
 * <p>Each slice is a theory: that its sessions died more, and all others as usual. The likeliest wins. A slice that is
 * too wide spreads the deaths over sessions that survived, one that is too narrow leaves deaths unexplained, and a
 * bystander that only correlates with the cause does both.
 */
final class Describer {
    /** What a term must add to the evidence, beside a little for each value that its dimension has. */
    private static final double COST_OF_TERM = 2;

    /** The evidence at which a slice's past counts as worse than its values predict. */
    private static final double ALWAYS_WORSE = 6;

    /** The evidence at which a part of a slice counts as an incident of its own. */
    private static final double DISTINCT_PART = 12;

    private final Baseline baseline;
    private final SessionTable table;
    private final Stretch stretch;

    private Describer(Baseline baseline, Stretch stretch) {
        this.baseline = baseline;
        this.table = baseline.table;
        this.stretch = stretch;
    }

    static Slice describe(Baseline baseline, Stretch stretch) {
        return new Describer(baseline, stretch).best();
    }

    private Slice best() {
        List<SliceSearch.Scored> ranked = SliceSearch.best(table, baseline.whole, false, this::score);
        SliceSearch.Scored best = ranked.get(0);
        // Two incidents at once can together favour a slice around both. Then one of them stands out within it.
        for (SliceSearch.Scored part : ranked) {
            if (part.slice().isNarrowerThan(best.slice()) && standsOut(part, best)) {
                best = part;
            }
        }
        return best.slice();
    }

    private boolean standsOut(SliceSearch.Scored part, SliceSearch.Scored around) {
        Slice rest = around.slice().keeping(row -> !part.slice().describes(table, row));
        return part.score() + evidence(rest) - around.score() > DISTINCT_PART
                && baseline.toll(part.slice(), stretch).ratio()
                        > 2 * baseline.toll(rest, stretch).ratio();
    }

    private double score(Slice slice) {
        double score = evidence(slice);
        for (Term term : slice.terms()) {
            int values = table.columns.get(term.column()).values().size();
            // Of two descriptions of the same sessions, one that names a known value says more.
            score -= COST_OF_TERM + Math.log(values) / 2 + (table.value(term).equals(Dimension.UNKNOWN) ? 1 : 0);
        }
        return score;
    }

    /**
     * A cause may multiply the usual risk, as a little more memory does, or add the same risk for everybody, as a bug
     * does. Assuming the wrong one would single out the devices that usually die most, or least. So both are tried.
     */
    private double evidence(Slice slice) {
        HourlyToll hourly = baseline.hourly(slice);
        Toll before = baseline.history(slice, hourly).in(stretch.history());
        double level = before.evidenceOfExcess() > ALWAYS_WORSE ? before.ratio() : 1;
        Toll during = hourly.in(stretch);
        var toll = new Toll(during.deaths(), level * during.expected());
        if (toll.excess() <= 0) {
            return 0;
        }
        double sessions = 0;
        for (int row : slice.rows()) {
            sessions += stretch.contains(table.hour[row]) ? table.sessions[row] : 0;
        }
        double addedRisk = toll.excess() / sessions;
        double ofAddedRisk = -toll.excess();
        for (int row : slice.rows()) {
            if (row < table.deadRows && stretch.contains(table.hour[row])) {
                double usualRisk = level * baseline.expected[row] / table.sessions[row];
                ofAddedRisk += table.deaths(row) * Math.log1p(addedRisk / usualRisk);
            }
        }
        return Math.max(toll.evidenceOfExcess(), ofAddedRisk) * hourly.trustInSample(stretch, level);
    }
}
