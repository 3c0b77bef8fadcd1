package dev.headroom.incidents;

import java.util.List;

/** Scans all slices and hours for rises that chance would hardly bring. */
final class Suspects {
    /**
     * The evidence that a rise of the whole fleet needs. It pays for trying every stretch of hours, again and again as
     * data arrives, and was set by simulating calm weeks.
     */
    private static final double BAR_OF_WHOLE_FLEET = 8.5;

    private static final int MAX_SUSPECTS = 4;

    private Suspects() {}

    /** The evidence that a slice needs. Each term was chosen among many, and raises the bar by their logarithm. */
    static double bar(SessionTable table, Slice slice) {
        double bar = BAR_OF_WHOLE_FLEET;
        int position = 1;
        for (Term term : slice.terms()) {
            double choices = table.columns.size()
                    * (double) table.columns.get(term.column()).values().size();
            // The same terms in another order are no further try.
            bar += Math.log(choices / position++);
        }
        return bar;
    }

    /** The stretches in which some slice rose, strongest first. */
    static List<Stretch> stretches(Baseline baseline, int firstOnset) {
        return SliceSearch.best(baseline.table, baseline.whole, true, slice -> margin(baseline, slice, firstOnset))
                .stream()
                .filter(scored -> scored.score() > 0)
                .map(scored ->
                        strongestRise(baseline, scored.slice(), firstOnset).stretch())
                .distinct()
                .limit(MAX_SUSPECTS)
                .toList();
    }

    static HourlyToll.Rise strongestRise(Baseline baseline, Slice slice, int firstOnset) {
        HourlyToll hourly = baseline.hourly(slice);
        return hourly.strongestRise(baseline.history(slice, hourly), firstOnset);
    }

    /** By how much a slice's strongest rise clears its bar. */
    private static double margin(Baseline baseline, Slice slice, int firstOnset) {
        HourlyToll hourly = baseline.hourly(slice);
        HourlyToll history = baseline.history(slice, hourly);
        HourlyToll.Rise rise = hourly.strongestRise(history, firstOnset);
        double bar = bar(baseline.table, slice);
        // A job that dies every night must not crowd out the real suspects.
        return rise.evidence() > bar && hourly.isDailyRhythm(rise.stretch(), history, 1) ? -bar : rise.evidence() - bar;
    }
}
