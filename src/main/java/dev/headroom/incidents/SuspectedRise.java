package dev.headroom.incidents;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A slice that died more in a stretch, and the doubts that it must outlast to be an incident. */
final class SuspectedRise {
    static final int MIN_INSTALLS = 5;

    /** Devices that the app has never seen are a shift in the mix, unless they die this much more than their like. */
    private static final double RATIO_OF_NEW_DEVICES = 5;

    /** The evidence at which a newcomer counts as having been fine before the rise. */
    private static final double FINE_BEFORE = 6;

    private final Baseline baseline;
    private final SessionTable table;
    private final Slice slice;
    private final Stretch stretch;
    private final int[] deadRows;
    private final double deaths;

    SuspectedRise(Baseline baseline, Slice slice, Stretch stretch) {
        this.baseline = baseline;
        this.table = baseline.table;
        this.slice = slice;
        this.stretch = stretch;
        deadRows = slice.keeping(row -> row < table.deadRows && stretch.contains(table.hour[row]))
                .rows();
        deaths = Arrays.stream(deadRows).mapToDouble(table::deaths).sum();
    }

    boolean isReal() {
        long installs = Arrays.stream(deadRows)
                .mapToObj(row -> table.given(row).install())
                .distinct()
                .count();
        if (installs < MIN_INSTALLS) {
            return false;
        }
        HourlyToll hourly = baseline.hourly(slice);
        HourlyToll history = baseline.history(slice, hourly);
        Toll during = hourly.in(stretch);
        Toll before = history.in(stretch.history());
        // Deaths that come several to an install vary more than independent ones. But where many sessions die, chance
        // alone strikes an install twice, so the repeats count by their root.
        double clustering = Math.sqrt(Math.max(1, deaths / installs));
        double dispersion = clustering + before.ratio() * hourly.expectedOfUnread(stretch);
        Slice predecessor = baseline.predecessor(slice);
        return hourly.evidenceOfRise(stretch, history) / clustering > Suspects.bar(table, slice)
                && !hourly.isDailyRhythm(stretch, history, dispersion)
                && IntStream.range(0, table.columns.size())
                        .noneMatch(column -> isShiftInMix(column, predecessor, dispersion))
                && (!namesNewDevices() || during.ratio() > RATIO_OF_NEW_DEVICES * before.ratioDrawnTo(1, 1));
    }

    /**
     * The version, build or flag that the rise came with: nearly all the dead had it, and it was never seen doing well.
     * Where it replaced its predecessor at once, it is no part of the description, since it leaves nobody out.
     */
    Optional<Term> rollout() {
        return IntStream.range(0, table.columns.size())
                .filter(column ->
                        Newcomers.isRolledOut(table.columns.get(column).dimension()))
                .mapToObj(this::commonest)
                .filter(term -> baseline.newcomers.contains(term) && shareOfDeaths(row -> table.has(row, term)) > 0.95)
                .filter(term -> {
                    HourlyToll own = baseline.hourly(slice.narrowedTo(table, List.of(term)));
                    return own.in(stretch).evidenceOfRiseOver(own.in(stretch.history())) < FINE_BEFORE;
                })
                .min(Comparator.comparing(term -> !slice.terms().contains(term)));
    }

    private boolean isShiftInMix(int column, Slice predecessor, double dispersion) {
        int[] valueOf = table.columns.get(column).ofRow();
        if (shareOfDeaths(row -> baseline.newcomers.contains(column, valueOf[row])) > 0.5) {
            return false;
        }
        var strata = new Strata(table.columns.get(column).values().size());
        for (int row : predecessor.rows()) {
            boolean during = stretch.contains(table.hour[row]) && slice.describes(table, row);
            if (during || table.hour[row] < stretch.from()) {
                strata.add(valueOf[row], during, table.deaths(row), baseline.expected[row]);
            }
        }
        return strata.explainTheRise(dispersion);
    }

    private boolean namesNewDevices() {
        return slice.terms().stream()
                .anyMatch(term -> baseline.newcomers.contains(term) && !Newcomers.isRolledOut(table.dimension(term)));
    }

    private Term commonest(int column) {
        double[] byValue = new double[table.columns.get(column).values().size()];
        int commonest = 0;
        for (int row : deadRows) {
            int value = table.columns.get(column).ofRow()[row];
            byValue[value] += table.deaths(row);
            commonest = byValue[value] > byValue[commonest] ? value : commonest;
        }
        return new Term(column, commonest);
    }

    private double shareOfDeaths(IntPredicate rows) {
        return Arrays.stream(deadRows).filter(rows).mapToDouble(table::deaths).sum() / deaths;
    }
}
