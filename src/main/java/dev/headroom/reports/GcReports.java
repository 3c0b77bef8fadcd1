package dev.headroom.reports;

import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.rollup.ActivityCounter;
import dev.headroom.rollup.Buckets;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.Tally;
import dev.headroom.telemetry.GcEvent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The {@code gc} and {@code gc-activity} reports. */
@Component
public class GcReports {
    /** Single collections, from one source. */
    public record Gc(
            String source, long collections, Map<String, Long> byCause, long longStalls, Percentiles stallMicros) {
        /** Null where the tally, of stalls and causes, holds no collection. */
        public static @Nullable Gc of(GcEvent.Source source, Tally tally) {
            Percentiles stalls = Percentiles.of(tally);
            return stalls == null
                    ? null
                    : new Gc(
                            source.toString(),
                            stalls.count(),
                            tally.counts(),
                            tally.countOver(Buckets.ofAmount(GcEvent.FRAME_MICROS)),
                            stalls);
        }
    }

    /** The runtime's own counters, per minute of the time that they cover. */
    public record Activity(
            double minutes,
            @Nullable Double collectionsPerMinute,
            @Nullable Double millisPerMinute,
            @Nullable Double blockingCollectionsPerMinute,
            @Nullable Double blockingMillisPerMinute,
            @Nullable Double allocatedBytesPerMinute) {}

    private final Rollups rollups;

    GcReports(Rollups rollups) {
        this.rollups = rollups;
    }

    /** Each group is split by source. */
    public List<Group<Gc>> collections(Query query) {
        return rollups
                .<List<Gc>>read(
                        query,
                        List.of(Measure.GC_EVENTS, Measure.GC_LOGS),
                        (key, summary) -> Stream.of(GcEvent.Source.values())
                                .flatMap(source -> Stream.ofNullable(Gc.of(source, summary.of(Measure.of(source)))))
                                .toList())
                .stream()
                .flatMap(group -> group.figures().stream().map(gc -> new Group<>(group.key(), gc)))
                .toList();
    }

    public List<Group<Activity>> activity(Query query) {
        return rollups.read(query, List.of(Measure.GC_ACTIVITY), (key, summary) -> {
            Tally sums = summary.of(Measure.GC_ACTIVITY);
            double minutes = ActivityCounter.minutes(sums);
            return minutes == 0
                    ? null
                    : new Activity(
                            minutes,
                            ActivityCounter.COLLECTIONS.perMinute(sums),
                            ActivityCounter.MILLIS.perMinute(sums),
                            ActivityCounter.BLOCKING_COLLECTIONS.perMinute(sums),
                            ActivityCounter.BLOCKING_MILLIS.perMinute(sums),
                            ActivityCounter.ALLOCATED_BYTES.perMinute(sums));
        });
    }
}
