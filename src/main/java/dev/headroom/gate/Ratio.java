package dev.headroom.gate;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/**
 * What the data says of the candidate's figure over the baseline's. A verdict needs only the tests. The estimate and
 * the bounds are where their answers change, so the figures that are shown always agree with the verdict.
 */
abstract class Ratio {
    /** A ratio beyond this, or below one over it, is as good as infinite or 0. */
    private static final double EXTREME = 1e12;

    /** These halve the range until it is well within the last of the digits. */
    private static final int HALVINGS = 30;

    private static final MathContext DIGITS = new MathContext(6);

    /** Whether the best estimate is above a ratio. */
    abstract boolean looksAbove(double ratio);

    /** {@code errorRate} is the chance of ever saying so wrongly, however often it is asked. */
    abstract boolean surelyAbove(double ratio, double errorRate);

    abstract boolean surelyBelow(double ratio, double errorRate);

    /** Null where the baseline has nothing to divide by. */
    @Nullable
    Double estimate() {
        return largest(this::looksAbove);
    }

    double low(double errorRate) {
        Double low = largest(ratio -> surelyAbove(ratio, errorRate));
        return low == null ? EXTREME : low;
    }

    /** Null where there is no upper bound. */
    @Nullable
    Double high(double errorRate) {
        return largest(ratio -> !surelyBelow(ratio, errorRate));
    }

    /** The largest ratio of which something holds, by bisection: 0 if of none, and null if of all. */
    private static @Nullable Double largest(DoublePredicate holds) {
        double low = 1 / EXTREME;
        double high = EXTREME;
        for (int i = 0; i < HALVINGS; i++) {
            double middle = Math.sqrt(low * high);
            if (holds.test(middle)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        if (high == EXTREME) {
            return null;
        }
        return low == 1 / EXTREME
                ? 0
                : BigDecimal.valueOf(Math.sqrt(low * high)).round(DIGITS).doubleValue();
    }
}
