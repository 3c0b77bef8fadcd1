package dev.headroom.benchmark;

import dev.headroom.gate.PolledWeeks;
import dev.headroom.gate.SimulatedRollout.Effect;
import dev.headroom.gate.SimulatedRollout.Plan;

/**
 * Prints the gate's error rates, of which docs/release-gate.md has some rows and columns. The columns are the
 * candidate, the sessions a week, the final share, whether the fleet sends peaks, the weeks that ever fail and ever
 * pass, and the candidate's sessions at the last look. The argument is the weeks for each row, 200 by default.
 */
public final class GateBenchmark {
    private GateBenchmark() {}

    public static void main(String[] args) {
        int weeks = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        row(weeks, "Heap peaks 25% higher", new Plan(4_600, 0.5, 1, true, new Effect(1, 1, 1.25, 1)));
        row(weeks, "Anonymous peaks 35% higher", new Plan(4_600, 0.5, 1, true, new Effect(1, 1, 1, 1.35)));
        row(weeks, "Six times the kills", new Plan(4_600, 0.5, 1, true, new Effect(1, 6, 1, 1)));
        row(weeks, "Ten times the OOMs", new Plan(4_600, 0.5, 1, true, new Effect(10, 1, 1, 1)));
        row(weeks, "Equal", new Plan(4_600, 0.5, 1, true, Effect.NONE));
        row(weeks, "Equal", new Plan(100_000, 0.5, 1, false, Effect.NONE));
        row(weeks, "Equal", new Plan(1_000_000, 0.02, 1, false, Effect.NONE));
        row(weeks, "Equal", new Plan(1_000_000, 0.5, 1, false, Effect.NONE));
        row(weeks, "Equal, a hundredth of the deaths", new Plan(100_000, 0.5, 0.01, false, Effect.NONE));
        row(weeks, "2% more OOMs", new Plan(1_000_000, 0.5, 1, false, new Effect(1.02, 1, 1, 1)));
        row(weeks, "20% more OOMs", new Plan(1_000_000, 0.5, 1, false, new Effect(1.2, 1, 1, 1)));
        row(weeks, "30% more OOMs", new Plan(1_000_000, 0.5, 1, false, new Effect(1.3, 1, 1, 1)));
        row(weeks, "50% more OOMs", new Plan(100_000, 0.5, 1, false, new Effect(1.5, 1, 1, 1)));
        row(weeks, "50% more OOMs", new Plan(1_000_000, 0.02, 1, false, new Effect(1.5, 1, 1, 1)));
    }

    private static void row(int weeks, String candidate, Plan plan) {
        PolledWeeks polled = PolledWeeks.simulate(plan, weeks, 1);
        System.out.printf(
                "| %s | %,d | %.0f%% | %s | %.1f%% | %.1f%% | %,d |%n",
                candidate,
                plan.sessions(),
                100 * plan.adoption(),
                plan.withPeaks() ? "All" : "Deaths",
                100 * polled.failed(),
                100 * polled.passed(),
                polled.candidateSessions());
    }
}
