package dev.headroom.rollup;

import dev.headroom.query.Dimension;
import dev.headroom.rollup.AdmittedValues.Day;
import dev.headroom.rollup.AdmittedValues.Entry;
import dev.headroom.rollup.WaitingValues.Waiting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Applies the {@link Cap}s to the changes of one rollup pass.
 *
 * <p>A value that finds its cap full is counted as {@code other}. Were that final, a morning's junk would hide the
 * afternoon's release. So its changes are also kept waiting, and once they show enough traffic the value gets in: they
 * are taken from {@code other} and added under their own name. Every change thus always stands where the values
 * admitted by now would put it, which is also where a session looks for a count that it takes back.
 */
final class Capping {
    /**
     * One batch can hold thousands of screens or causes, and each that waits costs a row. Only the most frequent of a
     * cell do, which a name with real traffic is among.
     */
    private static final int NAMES_WAITING_PER_CELL = 16;

    /** A cell with its values capped, to be added or, with a sign of -1, subtracted. */
    record CappedCell(int app, long at, Map<Dimension, String> values, Summary summary, int sign) {}

    private final AdmittedValues admittedValues;
    private final WaitingValues waitingValues;
    private final Map<Day, Map<Cap, Set<String>>> admitted = new HashMap<>();
    private final List<Entry> newlyAdmitted = new ArrayList<>();
    private final Map<Entry, Waiting> turnedAway = new HashMap<>();

    Capping(AdmittedValues admittedValues, WaitingValues waitingValues) {
        this.admittedValues = admittedValues;
        this.waitingValues = waitingValues;
    }

    /** Passes on the capped cells, and the moves for the values that got in late. */
    void apply(Changes changes, Consumer<CappedCell> out) {
        changes.cells.forEach((cell, summary) -> {
            Map<Dimension, String> values = Cohort.values(cell.cohort());
            offerValues(cell, values, summary);
            offerNames(cell, summary);
            out.accept(capped(cell, values, summary, 1));
        });
        waitingValues.add(turnedAway).entrySet().stream()
                .sorted(Map.Entry.<Entry, Long>comparingByValue().reversed())
                .forEach(traffic -> {
                    Entry entry = traffic.getKey();
                    if (traffic.getValue() >= price(entry)) {
                        Changes waiting = waitingValues.take(entry);
                        emit(waiting, -1, out);
                        admit(entry);
                        emit(waiting, 1, out);
                    }
                });
        admittedValues.add(newlyAdmitted);
    }

    private void offerValues(Changes.Cell cell, Map<Dimension, String> values, Summary summary) {
        Day day = Day.of(cell);
        Tally sessions = summary.tallies.get(Measure.SESSIONS);
        Consumer<Entry> offer = entry -> {
            if (!offer(entry)) {
                Waiting waiting = turnedAway.computeIfAbsent(entry, added -> new Waiting());
                waiting.changes.cell(cell).add(summary, 1);
                waiting.traffic += sessions == null ? 0 : sessions.count(SessionCounts.ALL);
            }
        };
        values.forEach((dimension, value) -> {
            Cap cap = Cap.of(dimension);
            if (cap != null) {
                offer.accept(new Entry(day, cap, Cap.entry(dimension, value)));
            }
            if (dimension.isAttribute()) {
                offer.accept(new Entry(day, Cap.ATTRIBUTE_KEY, dimension.attributeKey()));
            }
        });
    }

    private void offerNames(Changes.Cell cell, Summary summary) {
        summary.tallies.forEach((measure, tally) -> {
            Cap cap = Cap.of(measure);
            if (cap == null) {
                return;
            }
            int room = NAMES_WAITING_PER_CELL;
            for (Map.Entry<String, Long> name : tally.counts().entrySet()) {
                var entry = new Entry(Day.of(cell), cap, name.getKey());
                if (!offer(entry) && room-- > 0) {
                    Waiting waiting = turnedAway.computeIfAbsent(entry, added -> new Waiting());
                    waiting.changes.cell(cell).of(measure).add(name.getKey(), name.getValue());
                    waiting.traffic += name.getValue();
                }
            }
        });
    }

    /** Admits a value if its cap has room, and says whether it is in. */
    private boolean offer(Entry entry) {
        if (isIn(entry)) {
            return true;
        }
        boolean hasRoom = price(entry) == 0;
        admit(hasRoom ? entry : new Entry(entry.day(), entry.cap(), Dimension.OTHER));
        return hasRoom;
    }

    private void emit(Changes changes, int sign, Consumer<CappedCell> out) {
        changes.cells.forEach((cell, summary) -> out.accept(capped(cell, Cohort.values(cell.cohort()), summary, sign)));
    }

    /** Where a cell stands, by the values admitted so far. */
    private CappedCell capped(Changes.Cell cell, Map<Dimension, String> values, Summary summary, int sign) {
        Day day = Day.of(cell);
        Map<Dimension, String> kept = new HashMap<>();
        values.forEach((dimension, value) -> {
            Cap cap = Cap.of(dimension);
            if (cap == null || isIn(new Entry(day, cap, Cap.entry(dimension, value)))) {
                kept.put(dimension, value);
            } else if (!dimension.isAttribute() || isIn(new Entry(day, Cap.ATTRIBUTE_KEY, dimension.attributeKey()))) {
                kept.put(dimension, Dimension.OTHER);
            }
        });
        var renamed = new Summary();
        summary.tallies.forEach((measure, tally) -> {
            Cap cap = Cap.of(measure);
            renamed.tallies.put(
                    measure,
                    cap == null
                            ? tally
                            : tally.renamed(name -> isIn(new Entry(day, cap, name)) ? name : Dimension.OTHER));
        });
        return new CappedCell(cell.app(), cell.at(), kept, renamed, sign);
    }

    private boolean isIn(Entry entry) {
        return entry.value().equals(Dimension.OTHER)
                || admittedLike(entry).contains(entry.value())
                || entry.cap().exempt().contains(entry.value());
    }

    private long price(Entry entry) {
        return entry.cap().priceAfter(admittedLike(entry).size());
    }

    private void admit(Entry entry) {
        if (admittedLike(entry).add(entry.value())) {
            newlyAdmitted.add(entry);
        }
    }

    private Set<String> admittedLike(Entry entry) {
        return admitted.computeIfAbsent(entry.day(), admittedValues::on)
                .computeIfAbsent(entry.cap(), none -> new HashSet<>());
    }
}
