package dev.headroom.gate;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A made-up week in which a candidate rolls out, with all that misleads: roomy phones update first, days differ,
 * installs recur and each has its own habits, deaths are reported late, and some installs crash in a loop for days.
 */
public final class SimulatedRollout {
    static final int HOURS = 7 * 24;

    private static final int SETTLE_HOURS = 6;
    private static final int SESSIONS_AN_INSTALL = 8;
    private static final int ROLLOUT_HOURS = 48;
    private static final double[] DAY_RISK = {1.6, 1.3, 0.8, 1, 1.2, 0.7, 1};
    private static final double LOOPING = 0.03;
    private static final double LOOPS_NEXT_DAY = 0.7;
    private static final int LOOP_DEATHS = 40;

    /** Kills are as frequent as OOMs. {@code eagerness} is relative to the fleet's share of updated installs. */
    private record Phones(int limitMib, double share, double deathRate, double eagerness, Stratum stratum) {
        Phones(int limitMib, double share, double deathRate, double eagerness) {
            this(limitMib, share, deathRate, eagerness, new Stratum(limitMib + "M", "main", "sdk", "true"));
        }
    }

    private static final List<Phones> FLEET = List.of(
            new Phones(192, 0.15, 0.03, 0.5),
            new Phones(256, 0.45, 0.01, 0.8),
            new Phones(384, 0.12, 0.004, 1.2),
            new Phones(512, 0.28, 0.002, 1.5));

    /** The candidate's true figures over the baseline's. */
    public record Effect(double ooms, double kills, double heapPeak, double anonPeak) {
        public static final Effect NONE = new Effect(1, 1, 1, 1);
    }

    /**
     * What to simulate.
     *
     * @param adoption the share of installs that have updated after two days
     * @param risk scales every class's rates of deaths
     * @param withPeaks false for a fleet that is too large to rank its peaks every hour of many weeks
     */
    public record Plan(int sessions, double adoption, double risk, boolean withPeaks, Effect effect) {}

    private record Install(int number, int phones, int updatesAt, double frailty, double heap, double anon) {}

    private final Plan plan;
    private final SplittableRandom random;
    private final Install[] installs;
    private final Deaths ooms;
    private final Deaths kills;
    private final PeakSample heapPeaks = new PeakSample();
    private final PeakSample anonPeaks = new PeakSample();
    private final List<List<Runnable>> dueAtHour = new ArrayList<>();
    private int hour;

    SimulatedRollout(Plan plan, SplittableRandom random) {
        this.plan = plan;
        this.random = random;
        installs = new Install[plan.sessions() / SESSIONS_AN_INSTALL];
        for (int i = 0; i < installs.length; i++) {
            int phones = 0;
            for (double left = random.nextDouble(); (left -= FLEET.get(phones).share()) > 0; ) {
                phones++;
            }
            boolean updates =
                    random.nextDouble() < plan.adoption() * FLEET.get(phones).eagerness();
            installs[i] = new Install(
                    i,
                    phones,
                    updates ? random.nextInt(ROLLOUT_HOURS) : HOURS,
                    Math.exp(random.nextGaussian() - 0.5),
                    spread(0.3),
                    spread(0.3));
        }
        ooms = new Deaths();
        kills = new Deaths();
        for (int i = 0; i < HOURS; i++) {
            dueAtHour.add(new ArrayList<>());
        }
    }

    /** Lets one more hour's sessions settle. */
    void liveAnHour() {
        for (int i = 0; i < (hour + 1L) * plan.sessions() / HOURS - (long) hour * plan.sessions() / HOURS; i++) {
            // Installs with low numbers are used far more.
            double use = random.nextDouble();
            session(installs[(int) (installs.length * use * Math.sqrt(use))]);
        }
        dueAtHour.get(hour++).forEach(Runnable::run);
    }

    Gate gate() {
        DeathTable oomTable = ooms.table();
        boolean byDay = oomTable.sharesDays();
        return new Gate(
                oomTable,
                kills.table(),
                new PeakTable(heapPeaks, byDay),
                new PeakTable(anonPeaks, byDay),
                Thresholds.DEFAULT);
    }

    private void session(Install install) {
        int day = hour / 24;
        Side side = hour >= install.updatesAt() ? Side.CANDIDATE : Side.BASELINE;
        Effect effect = side == Side.CANDIDATE ? plan.effect() : Effect.NONE;
        Phones phones = FLEET.get(install.phones());
        ooms.cell(install, day, side).sessions++;
        kills.cell(install, day, side).sessions++;
        double rate = plan.risk() * phones.deathRate() * DAY_RISK[day] * install.frailty();
        if (random.nextDouble() < rate * effect.ooms()) {
            reportLate(() -> ooms.die(install, day, side));
            if (random.nextDouble() < LOOPING) {
                loop(install, side);
            }
        } else if (random.nextDouble() < rate * effect.kills()) {
            reportLate(() -> kills.die(install, day, side));
        }
        if (plan.withPeaks()) {
            // Apps use more of a larger heap, and more on a bad day.
            double typicalMib = 6 * Math.sqrt(phones.limitMib()) * Math.pow(DAY_RISK[day], 0.1);
            peak(
                    install,
                    day,
                    side,
                    Math.min(phones.limitMib(), typicalMib * install.heap() * spread(0.25) * effect.heapPeak()),
                    3 * typicalMib * install.anon() * spread(0.25) * effect.anonPeak());
        }
    }

    private void loop(Install install, Side side) {
        int at = hour;
        do {
            int day = at / 24;
            dueAtHour.get(at).add(() -> {
                for (int i = 0; i < LOOP_DEATHS; i++) {
                    ooms.cell(install, day, side).sessions++;
                    ooms.die(install, day, side);
                    int limitMib = FLEET.get(install.phones()).limitMib();
                    if (plan.withPeaks()) {
                        peak(install, day, side, limitMib, 3 * limitMib);
                    }
                }
            });
            at += 24;
        } while (at < HOURS && random.nextDouble() < LOOPS_NEXT_DAY);
    }

    private void peak(Install install, int day, Side side, double heapMib, double anonMib) {
        Stratum stratum = FLEET.get(install.phones()).stratum();
        heapPeaks.cell(stratum, day, side).add(install.number(), (long) (heapMib * (1 << 20)));
        anonPeaks.cell(stratum, day, side).add(install.number(), (long) (anonMib * (1 << 20)));
    }

    private void reportLate(Runnable report) {
        double delay = random.nextExponential() * (random.nextInt(4) == 0 ? 24 : 2);
        int due = hour + (int) Math.max(0, delay - SETTLE_HOURS);
        if (due < HOURS) {
            dueAtHour.get(due).add(report);
        }
    }

    private static int index(Side side) {
        return side == Side.BASELINE ? 0 : 1;
    }

    private double spread(double sigma) {
        return Math.exp(sigma * random.nextGaussian());
    }

    /** One release on one class and day. */
    private static final class Tallied {
        long sessions;
        long firsts;
        long repeats;
        long installDays;
    }

    /** Counts deaths of one kind as the database does. */
    private final class Deaths {
        private final Tallied[][][] cells = new Tallied[FLEET.size()][DAY_RISK.length][2];

        /** For each side and install, a bit for each day on which it died. */
        private final int[][] daysDied = new int[2][installs.length];

        Tallied cell(Install install, int day, Side side) {
            Tallied[] sides = cells[install.phones()][day];
            if (sides[index(side)] == null) {
                sides[index(side)] = new Tallied();
            }
            return sides[index(side)];
        }

        void die(Install install, int day, Side side) {
            Tallied cell = cell(install, day, side);
            int days = daysDied[index(side)][install.number()];
            if ((days & 1 << day) != 0) {
                cell.repeats++;
            } else {
                cell.firsts++;
                // This takes the install's share from k squared to k + 1 squared.
                cell.installDays += 2L * Integer.bitCount(days) + 1;
                daysDied[index(side)][install.number()] |= 1 << day;
            }
        }

        DeathTable table() {
            var table = new DeathTable();
            for (int phones = 0; phones < FLEET.size(); phones++) {
                for (int day = 0; day < DAY_RISK.length; day++) {
                    for (Side side : Side.values()) {
                        Tallied cell = cells[phones][day][index(side)];
                        if (cell != null) {
                            var counts = new DeathCounts(cell.sessions - cell.repeats, cell.firsts, cell.repeats);
                            table.add(FLEET.get(phones).stratum(), day, side, counts, cell.installDays);
                        }
                    }
                }
            }
            return table;
        }
    }
}
