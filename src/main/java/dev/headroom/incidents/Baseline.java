package dev.headroom.incidents;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What to expect of the slices of some sessions, as learnt from their hours up to one point. */
final class Baseline {
    final SessionTable table;
    final Newcomers newcomers;
    final Slice whole;

    /** The deaths of each row. */
    final double[] expected;

    private final Map<List<Term>, HourlyToll> histories = new HashMap<>();

    Baseline(SessionTable table, Newcomers newcomers, Slice whole, int learntUntil) {
        this.table = table;
        this.newcomers = newcomers;
        this.whole = whole;
        expected = RiskModel.expectedDeaths(
                table,
                newcomers,
                whole.keeping(row -> table.hour[row] < learntUntil).rows());
    }

    Toll toll(Slice slice, Stretch stretch) {
        return hourly(slice).in(stretch);
    }

    HourlyToll hourly(Slice slice) {
        double[] deaths = new double[table.hours];
        double[] predicted = new double[table.hours];
        double[] variance = new double[table.hours];
        for (int row : slice.rows()) {
            deaths[table.hour[row]] += table.deaths(row);
            predicted[table.hour[row]] += expected[row];
            variance[table.hour[row]] +=
                    expected[row] * expected[row] / table.sessions[row] * table.unread[table.hour[row]];
        }
        return new HourlyToll(deaths, predicted, variance);
    }

    /** The slice whose past stands for this one's: itself without its newcomers. For 9.1 on Acme, that is Acme. */
    Slice predecessor(Slice slice) {
        List<Term> established = established(slice);
        return established.equals(slice.terms()) ? slice : whole.narrowedTo(table, established);
    }

    /** The hours of a slice's predecessor, given its own. */
    HourlyToll history(Slice slice, HourlyToll own) {
        List<Term> established = established(slice);
        return established.equals(slice.terms())
                ? own
                : histories.computeIfAbsent(established, terms -> hourly(predecessor(slice)));
    }

    private List<Term> established(Slice slice) {
        return slice.terms().stream().filter(term -> !newcomers.contains(term)).toList();
    }
}
