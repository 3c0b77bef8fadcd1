package dev.headroom.incidents;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * The sessions that have all of some values.
 *
 * @param terms in the order of their columns
 * @param rows of a {@link SessionTable}, ascending, so that the deaths come first
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record Slice(List<Term> terms, int[] rows) {
    /** The same description, with only some of its rows. */
    Slice keeping(IntPredicate row) {
        return new Slice(terms, Arrays.stream(rows).filter(row).toArray());
    }

    Slice narrowedTo(SessionTable table, List<Term> more) {
        Slice narrowed = this;
        for (Term term : more) {
            if (!terms.contains(term)) {
                narrowed = new Slice(narrowed.termsWith(term), narrowed.keeping(row -> table.has(row, term)).rows);
            }
        }
        return narrowed;
    }

    List<Term> termsWith(Term term) {
        return Stream.concat(terms.stream(), Stream.of(term))
                .sorted(Comparator.comparingInt(Term::column))
                .toList();
    }

    /** Whether a row fits the description, be it among these rows or not. */
    boolean describes(SessionTable table, int row) {
        for (Term term : terms) {
            if (!table.has(row, term)) {
                return false;
            }
        }
        return true;
    }

    boolean isNarrowerThan(Slice other) {
        return terms.size() > other.terms.size() && terms.containsAll(other.terms);
    }
}
