package dev.headroom.gate;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Cutoffs;
import dev.headroom.database.Part;
import dev.headroom.ooms.DeathRepeats;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.query.SampleShares;
import dev.headroom.query.SampledPeaks;
import dev.headroom.query.Window;
import dev.headroom.rollup.Rollups;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads the peaks that the gate judges from the sessions' rows, which alone know which are those of one install. */
@Component
class PeakReader {
    /** Peaks are read for about this many sessions of a side, which fix their ratio to within a few percent. */
    static final int PEAKS_A_SIDE = 10_000;

    /** So many of one class show a rise by a quarter nearly always. */
    static final int PEAKS_A_CLASS = 1_000;

    /**
     * @param from sessions that started earlier have expired, and their peaks with them
     * @param sampled whether a side had too many sessions to read all their peaks
     */
    record Peaks(Evidence heap, Evidence anon, Instant from, boolean sampled) {}

    /** The peaks of one kind. */
    private record Samples(PeakSample even, PeakSample all) {
        Samples() {
            this(new PeakSample(), new PeakSample());
        }

        Consumer<SampledPeaks> adder(
                Stratum stratum, long day, Side side, Function<SampledPeaks, @Nullable Long> kind) {
            PeakSample.Cell ofEven = even.cell(stratum, day, side);
            PeakSample.Cell ofAll = all.cell(stratum, day, side);
            return session -> {
                Long bytes = kind.apply(session);
                if (bytes != null) {
                    ofAll.add(session.install(), bytes);
                    if (session.even()) {
                        ofEven.add(session.install(), bytes);
                    }
                }
            };
        }

        Evidence evidence(boolean byDay, boolean hasExtras) {
            var table = new PeakTable(even, byDay);
            return hasExtras ? new SampledEvidence(table, new PeakTable(all, byDay)) : table;
        }
    }

    private final Rollups rollups;
    private final Cutoffs cutoffs;

    PeakReader(Rollups rollups, Cutoffs cutoffs) {
        this.rollups = rollups;
        this.cutoffs = cutoffs;
    }

    /** {@code sessions} are those of the query, by day and stratum. */
    Peaks read(Query sides, Question asked, List<Group<Long>> sessions, boolean byDay) {
        Window window = window(sides.window(), sessions, byDay, asked);
        Map<String, SampleShares> shares = sampleShares(sessions, window, asked);
        var heap = new Samples();
        var anon = new Samples();
        Query strata = DeathRepeats.inStrata(sides, asked.by()).during(window);
        SampledPeaks.forEach(rollups.sessionRows(strata), asked.by(), shares, group -> {
            Stratum stratum = Stratum.of(group);
            long day = requireNonNull(group.at()).toEpochMilli();
            Side side = asked.side(group.value(asked.by()));
            return heap.adder(stratum, day, side, SampledPeaks::heapBytes)
                    .andThen(anon.adder(stratum, day, side, SampledPeaks::anonBytes));
        });
        boolean hasExtras =
                shares.values().stream().anyMatch(own -> !own.ofRareClasses().isEmpty());
        List<Evidence> evidence = Part.forEach(List.of(heap, anon), kind -> kind.evidence(byDay, hasExtras));
        return new Peaks(
                evidence.get(0),
                evidence.get(1),
                cutoffs.rawStart(),
                shares.values().stream().anyMatch(own -> own.even() < 1));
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

    private static Map<String, SampleShares> sampleShares(List<Group<Long>> sessions, Window window, Question asked) {
        Instant firstDay = window.from().truncatedTo(ChronoUnit.DAYS);
        Map<String, SampleShares> shares = new HashMap<>();
        for (String value : asked.both()) {
            Map<String, Long> ofClass = sessions.stream()
                    .filter(group -> group.value(asked.by()).equals(value)
                            && !requireNonNull(group.key().at()).isBefore(firstDay))
                    .collect(Collectors.toMap(group -> group.value(Dimension.DEVICE_CLASS), Group::figures, Long::sum));
            shares.put(value, SampleShares.of(ofClass, PEAKS_A_SIDE, PEAKS_A_CLASS));
        }
        return shares;
    }
}
