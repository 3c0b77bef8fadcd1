package dev.headroom.incidents;

import dev.headroom.query.Dimension;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * Finds the slices that score highest. There are too many combinations to try, so each round adds one term to the best
 * of the round before. That finds a cause of several terms, because the wider slices around it hold its deaths too.
 */
final class SliceSearch {
    /** A slice with fewer could never be told from chance. */
    static final int MIN_DEATHS = 5;

    private static final int MAX_TERMS = 4;
    private static final int KEPT_A_ROUND = 10;

    record Scored(Slice slice, double score) {}

    private static final Comparator<Scored> BEST_FIRST =
            Comparator.comparingDouble(Scored::score).reversed();

    private SliceSearch() {}

    /**
     * The best of each round, best first.
     *
     * @param everyPair whether to try all slices of two terms, for a score that is too noisy to lead to them
     */
    static List<Scored> best(SessionTable table, Slice whole, boolean everyPair, ToDoubleFunction<Slice> score) {
        List<Scored> round = List.of(new Scored(whole, score.applyAsDouble(whole)));
        List<Scored> best = new ArrayList<>(round);
        for (int terms = 1; terms <= MAX_TERMS; terms++) {
            int kept = everyPair && terms == 1 ? Integer.MAX_VALUE : KEPT_A_ROUND;
            List<Scored> next = new ArrayList<>();
            Set<List<Term>> tried = new HashSet<>();
            for (Scored parent : round) {
                for (int column = 0; column < table.columns.size(); column++) {
                    split(
                            table,
                            parent.slice(),
                            column,
                            tried,
                            part -> next.add(new Scored(part, score.applyAsDouble(part))));
                }
                // Each slice holds its rows, so the losers must go before they add up.
                if (next.size() > kept) {
                    next.sort(BEST_FIRST);
                    next.subList(kept, next.size()).clear();
                }
            }
            best.addAll(next);
            round = next;
        }
        best.sort(BEST_FIRST);
        return best;
    }

    /** Passes on the parts of a slice that have one value of a column, and enough deaths. */
    private static void split(
            SessionTable table, Slice slice, int column, Set<List<Term>> tried, Consumer<Slice> action) {
        int[] valueOf = table.columns.get(column).ofRow();
        List<String> values = table.columns.get(column).values();
        int[] rows = slice.rows();
        double[] deaths = new double[values.size()];
        for (int i = 0; i < rows.length && rows[i] < table.deadRows; i++) {
            deaths[valueOf[rows[i]]] += table.deaths(rows[i]);
        }
        List<Term> wanted = new ArrayList<>();
        for (int value = 0; value < deaths.length; value++) {
            if (deaths[value] >= MIN_DEATHS && !values.get(value).equals(Dimension.OTHER)) {
                var term = new Term(column, value);
                if (!slice.terms().contains(term) && tried.add(slice.termsWith(term))) {
                    wanted.add(term);
                }
            }
        }
        if (wanted.isEmpty()) {
            return;
        }
        int[] sizes = new int[values.size()];
        for (int row : rows) {
            sizes[valueOf[row]]++;
        }
        int[][] parts = new int[values.size()][];
        // A term that leaves nothing out says nothing.
        wanted.removeIf(term -> sizes[term.value()] == rows.length);
        wanted.forEach(term -> parts[term.value()] = new int[sizes[term.value()]]);
        for (int i = rows.length - 1; i >= 0; i--) {
            int value = valueOf[rows[i]];
            if (parts[value] != null) {
                parts[value][--sizes[value]] = rows[i];
            }
        }
        wanted.forEach(term -> action.accept(new Slice(slice.termsWith(term), parts[term.value()])));
    }
}
