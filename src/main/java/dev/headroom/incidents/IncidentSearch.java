package dev.headroom.incidents;

import dev.headroom.reports.Answer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds the incidents in a table of sessions, one at a time.
 *
 * <ol>
 *   <li>{@link Suspects} scans all slices for a stretch of hours that stands out from their own past.
 *   <li>A {@link Baseline} is learnt from the hours before that stretch alone.
 *   <li>{@link Describer} names the slice that best holds the excess. That sharpens the stretch, so this is repeated.
 *   <li>{@link SuspectedRise} tries the innocent explanations: chance, a few installs, the time of day, the device mix.
 *   <li>The incident's sessions are set aside, so that its bystanders fall quiet, and the search starts again.
 * </ol>
 */
final class IncidentSearch {
    private static final int MAX_INCIDENTS = 6;
    private static final int MAX_SHARPENINGS = 3;

    /** An incident is over once the traffic since would have brought this many more of its deaths. */
    private static final double MISSING_DEATHS = 5;

    /** A part of a wider incident is listed too only if it is this many times worse. */
    private static final double WORSE_PART = 3;

    /** A slice's own past outweighs the baseline once it has had this many deaths. */
    private static final double DEATHS_FOR_OWN_LEVEL = 5;

    private final SessionTable table;
    private final Newcomers newcomers;
    private final int settledUntil;

    /** {@code hoursSinceEnd} is how long ago the table's last hour ended. */
    IncidentSearch(SessionTable table, long hoursSinceEnd) {
        this.table = table;
        newcomers = new Newcomers(table);
        settledUntil = table.hours - (int) Math.max(0, Answer.SETTLING.toHours() - hoursSinceEnd);
    }

    /** Worst first. */
    List<ConfirmedRise> run() {
        List<ConfirmedRise> found = withoutEchoes(among(table.whole(), newcomers.endOfFirstDay()));
        // A bad release can last for days. What strikes a part of it later is news, measured against the raised rate.
        for (ConfirmedRise lasting : List.copyOf(found)) {
            among(lasting.slice(), lasting.stretch().from() + 24).stream()
                    .filter(part -> part.slice().isNarrowerThan(lasting.slice()))
                    .filter(part -> part.toll().ratio() > WORSE_PART)
                    .filter(part -> found.stream().noneMatch(known -> holdsMostOf(known, part, lasting)))
                    .toList()
                    .forEach(found::add);
        }
        found.sort(Comparator.comparingDouble(ConfirmedRise::ownExcess).reversed());
        return found;
    }

    private List<ConfirmedRise> among(Slice sessions, int firstOnset) {
        List<ConfirmedRise> found = new ArrayList<>();
        Slice open = sessions;
        while (found.size() < MAX_INCIDENTS && firstOnset < table.hours) {
            Optional<ConfirmedRise> next = next(sessions, open, firstOnset);
            if (next.isEmpty()) {
                break;
            }
            ConfirmedRise rise = next.get();
            found.add(rise);
            open = open.keeping(row -> Arrays.binarySearch(rise.slice().rows(), row) < 0);
        }
        return found;
    }

    /** {@code open} are those of the sessions that no incident holds yet. */
    private Optional<ConfirmedRise> next(Slice sessions, Slice open, int firstOnset) {
        return Suspects.stretches(new Baseline(table, newcomers, open, table.hours), firstOnset).stream()
                .flatMap(stretch -> examine(sessions, open, stretch, firstOnset).stream())
                .findFirst();
    }

    private Optional<ConfirmedRise> examine(Slice sessions, Slice open, Stretch suspect, int firstOnset) {
        Stretch stretch = suspect;
        for (int round = 1; ; round++) {
            var baseline = new Baseline(table, newcomers, open, stretch.from());
            Slice slice = Describer.describe(baseline, stretch);
            HourlyToll.Rise sharper = Suspects.strongestRise(baseline, slice, firstOnset);
            if (sharper.evidence() == 0) {
                return Optional.empty();
            }
            if (sharper.stretch().equals(stretch) || round == MAX_SHARPENINGS) {
                var rise = new SuspectedRise(baseline, slice, stretch);
                return rise.isReal()
                        ? Optional.of(confirmed(sessions, baseline, slice, stretch, rise.rollout()))
                        : Optional.empty();
            }
            stretch = sharper.stretch();
        }
    }

    private ConfirmedRise confirmed(
            Slice sessions, Baseline baseline, Slice described, Stretch seen, Optional<Term> rollout) {
        Slice open = described.narrowedTo(table, rollout.stream().toList());
        HourlyToll hourly = baseline.hourly(open);
        double level = baseline.history(open, hourly).in(seen.history()).ratioDrawnTo(1, DEATHS_FOR_OWN_LEVEL);
        double excess = hourly.in(seen).deaths() - level * hourly.in(seen).expected();
        // The newest hours read low until their reports are in, so they never show that an incident is over.
        var since = new Stretch(seen.to(), Math.max(seen.to(), settledUntil));
        boolean ongoing = excess * traffic(baseline.whole, since) / traffic(baseline.whole, seen) < MISSING_DEATHS;
        Stretch stretch = ongoing ? new Stretch(seen.from(), table.hours) : seen;
        Slice all = sessions.narrowedTo(table, open.terms()).keeping(row -> stretch.contains(table.hour[row]));
        Toll toll = baseline.toll(all, stretch);
        return new ConfirmedRise(
                all, stretch, ongoing, new Toll(toll.deaths(), level * toll.expected()), excess, rollout.orElse(null));
    }

    /** Folds each incident into a wider one of the same time, unless it is far worse. */
    private List<ConfirmedRise> withoutEchoes(List<ConfirmedRise> found) {
        List<ConfirmedRise> kept = new ArrayList<>();
        List<ConfirmedRise> widestFirst = found.stream()
                .sorted(Comparator.comparingInt(rise -> rise.slice().terms().size()))
                .toList();
        for (ConfirmedRise rise : widestFirst) {
            kept.stream()
                    .filter(wider -> isEcho(rise, wider))
                    .findFirst()
                    .ifPresentOrElse(
                            wider -> kept.set(kept.indexOf(wider), wider.absorbing(rise)), () -> kept.add(rise));
        }
        return kept;
    }

    private boolean isEcho(ConfirmedRise part, ConfirmedRise wider) {
        if (!part.slice().isNarrowerThan(wider.slice()) || !part.stretch().overlaps(wider.stretch())) {
            return false;
        }
        Slice rest = wider.slice().keeping(row -> !part.slice().describes(table, row));
        double restDeaths =
                Arrays.stream(rest.rows()).mapToDouble(table::deaths).sum();
        double restRatio = restDeaths / (restDeaths - wider.ownExcess());
        double restRate = restDeaths / traffic(rest, wider.stretch());
        double rate = part.toll().deaths() / traffic(part.slice(), part.stretch());
        return part.toll().ratio() < WORSE_PART * restRatio || rate < WORSE_PART * restRate;
    }

    /** Whether an incident, other than the one around a part, already has most of that part's deaths. */
    private boolean holdsMostOf(ConfirmedRise known, ConfirmedRise part, ConfirmedRise around) {
        Slice shared =
                part.slice().keeping(row -> Arrays.binarySearch(known.slice().rows(), row) >= 0);
        return !known.equals(around)
                && 2 * Arrays.stream(shared.rows()).mapToDouble(table::deaths).sum()
                        > part.toll().deaths();
    }

    private double traffic(Slice slice, Stretch stretch) {
        return Arrays.stream(slice.rows())
                .filter(row -> stretch.contains(table.hour[row]))
                .mapToDouble(row -> table.sessions[row])
                .sum();
    }
}
