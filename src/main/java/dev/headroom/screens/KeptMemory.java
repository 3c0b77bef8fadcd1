package dev.headroom.screens;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.cursors.IntIntCursor;
import com.carrotsearch.hppc.procedures.IntIntProcedure;
import dev.headroom.screens.LevelRegression.Cluster;
import dev.headroom.screens.LevelRegression.Row;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a visit to each screen leaves behind, of one kind of memory.
 *
 * <p>The rise over a single visit says little: it is mostly garbage, it includes what the screen holds only while
 * shown, and memory also grows with time. So all visits are explained together. A visit's level is the session's base,
 * plus what each visit so far has kept, plus what the screen holds while shown, plus growth with time, plus garbage.
 * Each of these is a term of one regression, so a screen is charged only with what stays after it, and what neither its
 * neighbours nor the clock explain.
 */
final class KeptMemory {
    /** The terms of each screen. */
    private enum Effect {
        /** A cache, or classes that were loaded. */
        KEPT_BY_FIRST_VISIT(0),
        /** A leak. */
        KEPT_BY_LATER_VISIT(1),
        SHOWN_FIRST(2),
        SHOWN_LATER(3),
        /** What it let go of, and the collector has not yet taken. */
        JUST_LEFT(4);

        final int offset;

        Effect(int offset) {
            this.offset = offset;
        }
    }

    private static final int EFFECTS = Effect.values().length;

    // The terms that all screens share come first.
    private static final int TIME = 0;
    private static final int GARBAGE = 1;
    private static final int FIRST_WARM_UP = 2;

    /** A young process grows fast and then ever slower. A sum of curves with these time constants can follow that. */
    private static final double[] WARM_UP_MINUTES = {0.5, 3, 15};

    private static final int SHARED_TERMS = FIRST_WARM_UP + WARM_UP_MINUTES.length;

    /** Levels are compared only within a stretch of so many. Otherwise one long session would outweigh all others. */
    private static final int STRETCH = 16;

    // If two screens only ever come together, the data can't say which keeps the memory. Preferring "kept" to "held
    // while shown" gives it to the screen on which the level rose for good.
    private static final double PENALTY_OF_KEPT = 1e-5;
    private static final double PENALTY_OF_OTHERS = 1e-3;

    private final Map<String, Integer> positions = new HashMap<>();

    /** For each term of what is kept, the sessions that have a level both before and after such a visit. */
    private final int[] witnesses;

    private final LevelRegression regression;

    /** Each of {@code screens} is judged. All others, and visits without a name, share one more set of terms. */
    KeptMemory(List<String> screens, List<List<Visit>> sessions, Function<Visit, @Nullable Long> level) {
        screens.forEach(screen -> positions.put(screen, positions.size()));
        witnesses = new int[SHARED_TERMS + (screens.size() + 1) * EFFECTS];
        List<Cluster> clusters = sessions.stream()
                .map(visits -> cluster(visits, level))
                .filter(cluster -> !cluster.stretches().isEmpty())
                .toList();
        regression = new LevelRegression(witnesses.length, clusters, KeptMemory::penalty);
    }

    /** By each visit but a session's first. Null where no session shows it. */
    @Nullable
    Estimate perVisit(String screen) {
        return estimate(screen, Effect.KEPT_BY_LATER_VISIT);
    }

    @Nullable
    Estimate byFirstVisit(String screen) {
        return estimate(screen, Effect.KEPT_BY_FIRST_VISIT);
    }

    private @Nullable Estimate estimate(String screen, Effect effect) {
        int term = term(screen, effect);
        int sessions = witnesses[term];
        if (!positions.containsKey(screen) || sessions == 0) {
            return null;
        }
        // The error comes from the spread among these sessions around their own mean, which is a little too narrow.
        double error = regression.standardError(term) * Math.sqrt(sessions / Math.max(1, sessions - 1.0));
        return new Estimate(regression.coefficient(term), error, sessions);
    }

    private Cluster cluster(List<Visit> visits, Function<Visit, @Nullable Long> level) {
        List<List<Row>> stretches = new ArrayList<>();
        List<Row> stretch = new ArrayList<>();
        // The visits since the stretch's first level, by the term of what they keep.
        var keptSoFar = new IntIntHashMap();
        var visited = new BitSet();
        var witnessed = new BitSet();
        Visit before = null;
        double startMinutes = 0;
        int left = visits.size();
        for (Visit visit : visits) {
            if (visit.afterPause() || stretch.size() == STRETCH) {
                stretches.add(stretch);
                stretch = new ArrayList<>();
                keptSoFar.clear();
            }
            int firstVisit = term(visit.screen(), Effect.KEPT_BY_FIRST_VISIT);
            boolean first = !visited.get(firstVisit);
            visited.set(firstVisit);
            // A session with a full heap dies as a screen opens. That visit's one reading lacks what the screen holds,
            // and would make full heaps look emptier than they were.
            boolean cutShort = --left == 0 && visit.seenOnce();
            Long bytes = cutShort ? null : level.apply(visit);
            if (bytes != null && !stretch.isEmpty()) {
                keptSoFar.forEach((IntIntProcedure) (term, times) -> witnessed.set(term));
            }
            if (!stretch.isEmpty()) {
                keptSoFar.addTo(first ? firstVisit : term(visit.screen(), Effect.KEPT_BY_LATER_VISIT), 1);
            }
            if (bytes != null) {
                startMinutes = stretch.isEmpty() ? visit.minutes() : startMinutes;
                stretch.add(row(bytes, visit, visit.minutes() - startMinutes, first, before, keptSoFar));
            }
            before = visit;
        }
        stretches.add(stretch);
        stretches.removeIf(rows -> rows.size() < 2);
        witnessed.stream().forEach(term -> witnesses[term]++);
        return new Cluster(stretches);
    }

    private Row row(
            long level,
            Visit visit,
            double minutesInStretch,
            boolean first,
            @Nullable Visit before,
            IntIntHashMap keptSoFar) {
        int most = SHARED_TERMS + EFFECTS + keptSoFar.size();
        var terms = new IntArrayList(most);
        var values = new DoubleArrayList(most);
        terms.add(TIME);
        values.add(minutesInStretch);
        for (int i = 0; i < WARM_UP_MINUTES.length; i++) {
            terms.add(FIRST_WARM_UP + i);
            values.add(1 - Math.exp(-visit.minutes() / WARM_UP_MINUTES[i]));
        }
        // The lowest of n readings on a sawtooth lies about 1 / (n + 1) of a tooth above the floor.
        double garbage = 1.0 / (visit.levelReadings() + 1);
        terms.add(GARBAGE);
        values.add(garbage);
        terms.add(term(visit.screen(), first ? Effect.SHOWN_FIRST : Effect.SHOWN_LATER));
        values.add(1);
        if (before != null) {
            terms.add(term(before.screen(), Effect.JUST_LEFT));
            values.add(garbage);
        }
        for (IntIntCursor kept : keptSoFar) {
            terms.add(kept.key);
            values.add(kept.value);
        }
        return new Row(minutesInStretch, (double) level, terms.toArray(), values.toArray());
    }

    private int term(@Nullable String screen, Effect effect) {
        return SHARED_TERMS + positions.getOrDefault(screen, positions.size()) * EFFECTS + effect.offset;
    }

    private static double penalty(int term) {
        if (term < SHARED_TERMS) {
            return term == TIME ? PENALTY_OF_KEPT : PENALTY_OF_OTHERS;
        }
        int offset = (term - SHARED_TERMS) % EFFECTS;
        boolean kept = offset == Effect.KEPT_BY_FIRST_VISIT.offset || offset == Effect.KEPT_BY_LATER_VISIT.offset;
        return kept ? PENALTY_OF_KEPT : PENALTY_OF_OTHERS;
    }
}
