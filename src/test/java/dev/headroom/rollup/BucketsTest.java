package dev.headroom.rollup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.http.Text;
import dev.headroom.telemetry.GcEvent;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class BucketsTest {
    @Property(seed = "1")
    void anAmountIsWithinOnePercentOfItsBucket(
            @ForAll @LongRange(max = 1L << 50) long bits, @ForAll @IntRange(max = 50) int shift) {
        long amount = bits >> shift;
        assertThat((double) Buckets.amount(Buckets.ofAmount(amount))).isCloseTo((double) amount, within(amount * 0.01));
        assertThat(Buckets.ofAmount(amount + 1) - Buckets.ofAmount(amount)).isBetween(0, 1);
    }

    @Property(seed = "2")
    void utilizationIsCloseAndOver80IsExact(
            @ForAll @LongRange(min = 1 << 20, max = 1L << 42) long limit,
            @ForAll @IntRange(max = 160) int tenths,
            @ForAll @IntRange(max = 2) int nudge) {
        long used = limit * tenths / 10 + nudge;
        int bucket = Buckets.ofUtilization(used, limit);
        assertThat(Buckets.utilization(bucket)).isCloseTo((double) used / limit, within(0.002));
        assertThat(bucket > Buckets.ofUtilization(80, 100)).isEqualTo(used * 5 > limit * 4);
    }

    @Test
    void aFrameIsTheEdgeOfABucket() {
        assertThat(Buckets.ofAmount(GcEvent.FRAME_MICROS + 1)).isGreaterThan(Buckets.ofAmount(GcEvent.FRAME_MICROS));
    }

    @Property(seed = "3", tries = 200)
    void aTallySurvivesItsEncoding(
            @ForAll Map<@IntRange(max = 9000) Integer, Integer> buckets, @ForAll Map<String, Long> names) {
        var tally = new Tally();
        buckets.forEach((bucket, count) -> tally.add(bucket, count));
        names.forEach((name, count) -> tally.add(Text.name(name), count));
        var copy = new Tally();
        copy.addAll(Encoding.bytes(tally::writeTo), 1);
        assertThat(copy.counts()).isEqualTo(tally.counts());
        buckets.keySet()
                .forEach(bucket -> assertThat(copy.countOver(bucket - 1)).isEqualTo(tally.countOver(bucket - 1)));
    }
}
