package dev.headroom.ingest.logcat;

import dev.headroom.ingest.logcat.LogcatAnswer.HeapPoint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Thins any number of readings to a bounded curve. Each run of neighbours keeps its lowest and its highest, so that
 * both a rising floor and a single peak still show.
 */
final class LogcatHeapCurve {
    static final int MAX_POINTS = 256;

    private record Run(HeapPoint low, HeapPoint high, long count) {
        Run plus(Run later) {
            return new Run(
                    later.low.usedBytes() < low.usedBytes() ? later.low : low,
                    later.high.usedBytes() >= high.usedBytes() ? later.high : high,
                    count + later.count);
        }

        Stream<HeapPoint> points() {
            return count == 1 ? Stream.of(low) : Stream.of(low, high);
        }
    }

    private final List<Run> runs = new ArrayList<>();
    private long runLength = 2;

    void add(HeapPoint point) {
        var alone = new Run(point, point, 1);
        int last = runs.size() - 1;
        if (last >= 0 && runs.get(last).count() < runLength) {
            runs.set(last, runs.get(last).plus(alone));
            return;
        }
        if (runs.size() * 2 == MAX_POINTS) {
            for (int i = 0; i < runs.size(); i++) {
                runs.set(i, runs.get(i).plus(runs.remove(i + 1)));
            }
            runLength *= 2;
        }
        runs.add(alone);
    }

    /** In time order. */
    List<HeapPoint> points() {
        return runs.stream()
                .flatMap(Run::points)
                .sorted(Comparator.comparingLong(HeapPoint::at))
                .toList();
    }
}
