package dev.headroom.gate;

import java.util.SplittableRandom;

/**
 * How some simulated weeks ended for a team that keeps asking the gate, and stops the rollout at the first failure.
 *
 * @param failed the share of weeks with a failure
 * @param passed the share with a pass at any look
 * @param candidateSessions those compared at the last look, on average
 */
public record PolledWeeks(double failed, double passed, long candidateSessions) {
    public static PolledWeeks simulate(SimulatedRollout.Plan plan, int weeks, int hoursBetweenLooks) {
        var random = new SplittableRandom(1);
        int failed = 0;
        int passed = 0;
        long sessions = 0;
        for (int week = 0; week < weeks; week++) {
            var rollout = new SimulatedRollout(plan, random.split());
            Verdict verdict = Verdict.INCONCLUSIVE;
            boolean everPassed = false;
            for (int hour = 1; hour <= SimulatedRollout.HOURS && verdict != Verdict.FAIL; hour++) {
                rollout.liveAnHour();
                if (hour % hoursBetweenLooks == 0) {
                    verdict = rollout.gate().verdict();
                    everPassed |= verdict == Verdict.PASS;
                }
            }
            failed += verdict == Verdict.FAIL ? 1 : 0;
            passed += everPassed ? 1 : 0;
            Evidence ooms = rollout.gate().checks.get(0).evidence;
            sessions += ooms.reading(ooms.deviceClasses(), Side.CANDIDATE).sessions();
        }
        return new PolledWeeks((double) failed / weeks, (double) passed / weeks, sessions / weeks);
    }
}
