package dev.headroom.ingest.logcat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.ingest.logcat.LogcatAnswer.HeapPoint;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LogcatHeapCurveTest {
    @Property(tries = 200, seed = "1")
    void keepsRealReadingsAndBothExtremes(@ForAll @IntRange(min = 1, max = 3000) int count, @ForAll long seed) {
        var random = new Random(seed);
        List<HeapPoint> all = IntStream.range(0, count)
                .mapToObj(i -> new HeapPoint(i, random.nextInt(count)))
                .toList();
        var curve = new LogcatHeapCurve();
        all.forEach(curve::add);

        List<HeapPoint> kept = curve.points();

        assertThat(kept)
                .doesNotHaveDuplicates()
                .allMatch(point -> all.get((int) point.at()).equals(point))
                .isSortedAccordingTo(Comparator.comparingLong(HeapPoint::at));
        int most = LogcatHeapCurve.MAX_POINTS;
        assertThat(kept.size()).isBetween(count <= most ? count : most / 2, most);
        var expected = all.stream().mapToLong(HeapPoint::usedBytes).summaryStatistics();
        assertThat(kept).extracting(HeapPoint::usedBytes).contains(expected.getMin(), expected.getMax());
    }
}
