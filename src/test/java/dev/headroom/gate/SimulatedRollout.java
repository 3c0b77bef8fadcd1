package dev.headroom.gate;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.statistics.distribution.PoissonDistribution;

/**
 * A made-up week in which a candidate rolls out over the last three days, with all that misleads: roomy phones update
 * first, days differ, deaths are reported late, and some installs crash in a loop for days.
 */
final class SimulatedRollout {
    private static final int DAYS = 7;
    private static final int NOW = 24 * DAYS - 12;
    private static final int RELEASE = NOW - 72;
    private static final int SETTLE_HOURS = 6;
    private static final double[] DAY_RISK = {1.6, 1.3, 0.8, 1, 1.2, 0.7, 1};
    private static final double LOOPING = 0.03;
    private static final double LOOPS_NEXT_DAY = 0.7;
    private static final int LOOP_DEATHS = 40;

    private record Phones(String deviceClass, double share, double oomRate, double eagerness) {}

    private static final List<Phones> FLEET = List.of(
            new Phones("192M", 0.15, 0.03, 0.4),
            new Phones("256M", 0.45, 0.01, 0.7),
            new Phones("384M", 0.12, 0.004, 1),
            new Phones("512M", 0.28, 0.002, 1.3));

    /** What the gate sees, and the plain totals. */
    record Week(DeathTable trial, PairedCounts totals) {}

    private record Expected(double sessions, double deaths) {}

    /** One version on one class and day. */
    private record Slice(DeathTable.Stratum stratum, int day, boolean candidate, Expected settled, Expected young) {}

    private final List<Slice> slices = new ArrayList<>();

    /** {@code adoption} is the candidate's share by the end, and {@code ratio} its true OOM rate over the baseline's. */
    SimulatedRollout(int sessions, double adoption, double ratio) {
        for (Phones phones : FLEET) {
            for (boolean candidate : new boolean[] {false, true}) {
                for (int day = 0; day < DAYS; day++) {
                    double[] started = new double[2];
                    double[] died = new double[2];
                    for (int hour = 24 * day; hour < Math.min(NOW, 24 * day + 24); hour++) {
                        double updated = adoption * phones.eagerness() * Math.max(0, hour - RELEASE) / (NOW - RELEASE);
                        double count = sessions * phones.share() / NOW * (candidate ? updated : 1 - updated);
                        double age = NOW - hour - 0.5;
                        double reported = 1 - 0.75 * Math.exp(-age / 2) - 0.25 * Math.exp(-age / 24);
                        int young = age < SETTLE_HOURS ? 1 : 0;
                        started[young] += count;
                        died[young] += count * phones.oomRate() * DAY_RISK[day] * (candidate ? ratio : 1) * reported;
                    }
                    slices.add(new Slice(
                            new DeathTable.Stratum(phones.deviceClass(), "main", "sdk", "true"),
                            day,
                            candidate,
                            new Expected(started[0], died[0]),
                            new Expected(started[1], died[1])));
                }
            }
        }
    }

    Week week(SplittableRandom random) {
        var trial = new DeathTable();
        PairedCounts totals = PairedCounts.EMPTY;
        for (Slice slice : slices) {
            long deaths = poisson(random, slice.settled().deaths());
            long sessions = deaths
                    + Math.round(slice.settled().sessions() - slice.settled().deaths());
            long loops = 0;
            long loopDays = 0;
            for (long i = 0; i < deaths; i++) {
                if (random.nextDouble() < LOOPING) {
                    loops++;
                    loopDays += loop(random, trial, slice);
                }
            }
            trial.add(slice.stratum(), slice.day(), slice.candidate(), new DeathCounts(sessions - loops, deaths - loops, 0));
            trial.addClusters(slice.stratum().deviceClass(), slice.candidate(), deaths - loops, deaths - loops);
            long repeats = loopDays * LOOP_DEATHS - loops;
            var all = new DeathCounts(
                    sessions + repeats + Math.round(slice.young().sessions()),
                    deaths + repeats + poisson(random, slice.young().deaths()),
                    0);
            totals = totals.plus(slice.candidate() ? new PairedCounts(DeathCounts.NONE, all) : new PairedCounts(all, DeathCounts.NONE));
        }
        return new Week(trial, totals);
    }

    /** Adds one looping install, and returns on how many days it died. */
    private static int loop(SplittableRandom random, DeathTable trial, Slice slice) {
        int days = 0;
        do {
            trial.add(slice.stratum(), slice.day() + days++, slice.candidate(), new DeathCounts(1, 1, LOOP_DEATHS - 1));
        } while (slice.day() + days < DAYS && random.nextDouble() < LOOPS_NEXT_DAY);
        trial.addClusters(slice.stratum().deviceClass(), slice.candidate(), days, (long) days * days);
        return days;
    }

    static long poisson(SplittableRandom random, double mean) {
        return mean == 0
                ? 0
                : PoissonDistribution.of(mean).createSampler(random::nextLong).sample();
    }
}
