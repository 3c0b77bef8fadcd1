package dev.headroom.database;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How far expiry has come, and the rule by which it goes on.
 *
 * <p>The clock and the settings can be wrong, and nothing on the machine can tell: the embedded database has the same
 * clock. What can be trusted is how long Headroom has run. So expiry follows the clock only at the pace of running
 * time, or at twice that to make up for a short stop. A longer gap, or a lowered setting, is a leap, and is held for a
 * grace period of running. Only the leap as it was first seen is then accepted, so a second one that came meanwhile
 * gets a grace period of its own. Moving back deletes nothing, and is followed at once.
 *
 * @param running how long Headroom has run in all, where replicas that run together count once
 * @param accepted data is deleted up to here
 */
record ExpiryProgress(
        Duration running, ExpiryPoint accepted, @Nullable Leap held) {
    static final Duration GRACE = Duration.ofDays(7);
    static final Duration LONGEST_GAP = Duration.ofDays(1);

    /** @param since the running time at which it was first seen */
    record Leap(ExpiryPoint to, Duration since) {}

    /** After {@code step} more of running, with the clock and the settings asking for {@code wanted}. */
    ExpiryProgress after(Duration step, ExpiryPoint wanted) {
        Duration runningNow = running.plus(step);
        Duration pace = clockLeaps(accepted, wanted) ? Duration.ZERO : step.multipliedBy(2);
        ExpiryPoint reached = accepted.later(pace).notPast(wanted);
        if (!clockLeaps(reached, wanted) && !wanted.hasLowerSettingThan(reached)) {
            return new ExpiryProgress(runningNow, reached, null);
        }
        if (held == null) {
            return new ExpiryProgress(runningNow, reached, new Leap(wanted, runningNow));
        }
        var leap = new Leap(held.to.later(step).notPast(wanted), held.since);
        var waiting = new ExpiryProgress(runningNow, reached, leap);
        return waiting.graceLeft().isZero() ? waiting.acceptedUpTo(leap.to).after(Duration.ZERO, wanted) : waiting;
    }

    ExpiryProgress acceptedUpTo(ExpiryPoint point) {
        return new ExpiryProgress(running, point, null);
    }

    /** Zero where nothing is held. */
    Duration graceLeft() {
        Duration left = held == null ? Duration.ZERO : held.since.plus(GRACE).minus(running);
        return left.isNegative() ? Duration.ZERO : left;
    }

    private static boolean clockLeaps(ExpiryPoint from, ExpiryPoint to) {
        return to.time().isAfter(from.time().plus(LONGEST_GAP));
    }
}
