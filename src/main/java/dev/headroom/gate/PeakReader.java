package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Cutoffs;
import dev.headroom.database.Part;
import dev.headroom.ooms.DeathRepeats;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.query.SampledPeaks;
import dev.headroom.query.Window;
import dev.headroom.rollup.Rollups;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Reads the peaks that the gate judges from the sessions' rows, which alone know which are those of one install. */
@Component
class PeakReader {
    /** Peaks are read for about this many sessions of a side, which fix their ratio to within a few percent. */
    static final int PEAKS_A_SIDE = 20_000;

    /**
     * @param from sessions that started earlier have expired, and their peaks with them
     * @param sampled whether a side had too many sessions to read all their peaks
     */
    record Peaks(PeakTable heap, PeakTable anon, Instant from, boolean sampled) {}

    private final Rollups rollups;
    private final Cutoffs cutoffs;

    PeakReader(Rollups rollups, Cutoffs cutoffs) {
        this.rollups = rollups;
        this.cutoffs = cutoffs;
    }

    /** {@code sessions} are those of the query, by day and stratum. */
    Peaks read(Query sides, Question asked, List<Group<Long>> sessions, boolean byDay) {
        Window window = window(sides.window(), sessions, byDay, asked);
        Map<String, Double> shares = sampleShares(sessions, window, asked);
        var heap = new PeakSample();
        var anon = new PeakSample();
        Query strata = DeathRepeats.inStrata(sides, asked.by()).during(window);
        SampledPeaks.forEach(rollups.sessionRows(strata), asked.by(), shares, group -> {
            Stratum stratum = Stratum.of(group);
            long day = requireNonNull(group.at()).toEpochMilli();
            Side side = asked.side(group.value(asked.by()));
            PeakSample.Cell ofHeap = heap.cell(stratum, day, side);
            PeakSample.Cell ofAnon = anon.cell(stratum, day, side);
            return session -> {
                if (session.heapBytes() != null) {
                    ofHeap.add(session.install(), session.heapBytes());
                }
                if (session.anonBytes() != null) {
                    ofAnon.add(session.install(), session.anonBytes());
                }
            };
        });
        List<PeakTable> tables = Part.forEach(List.of(heap, anon), peaks -> new PeakTable(peaks, byDay));
        return new Peaks(
                tables.get(0),
                tables.get(1),
                cutoffs.rawStart(),
                shares.values().stream().anyMatch(share -> share < 1));
    }

    /**
     * Past raw retention only the sessions with an OOM or a leak are left, whose peaks are not typical. And where days
     * are compared one by one, those before the later side's first tell nothing, and need not be read.
     */
    private Window window(Window whole, List<Group<Long>> sessions, boolean byDay, Question asked) {
        Window window = whole.since(cutoffs.rawStart());
        if (byDay) {
            for (String value : asked.both()) {
                window = window.since(sessions.stream()
                        .filter(group -> group.value(asked.by()).equals(value))
                        .map(group -> requireNonNull(group.key().at()))
                        .findFirst()
                        .orElse(whole.from()));
            }
        }
        return window;
    }

    private static Map<String, Double> sampleShares(List<Group<Long>> sessions, Window window, Question asked) {
        Instant firstDay = window.from().truncatedTo(ChronoUnit.DAYS);
        Map<String, Double> shares = new HashMap<>();
        for (String value : asked.both()) {
            double own = sessions.stream()
                    .filter(group -> group.value(asked.by()).equals(value)
                            && !requireNonNull(group.key().at()).isBefore(firstDay))
                    .mapToLong(Group::figures)
                    .sum();
            shares.put(value, Math.min(1, PEAKS_A_SIDE / own));
        }
        return shares;
    }
}
