package dev.headroom.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.Rollups;
import dev.headroom.rollup.Tally;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The {@code heap-utilization} and {@code native-memory} reports. */
@Component
public class MemoryReports {
    /**
     * Over all snapshots, and over each session's highest. Either is missing where it lacks a dimension of the query.
     */
    public record HeapUtilization(
            @Nullable Long snapshots,
            @JsonUnwrapped Utilization utilization,
            @Nullable SessionPeak sessionPeak) {}

    /** Over each session's highest snapshot. */
    public record SessionPeak(long sessions, @JsonUnwrapped Utilization utilization) {}

    /** Memory outside the Java heap. */
    public record NativeMemory(
            @Nullable Percentiles nativeBytes,
            @Nullable Percentiles anonBytes,
            @Nullable Percentiles sessionPeakAnonBytes) {}

    private final Rollups rollups;

    MemoryReports(Rollups rollups) {
        this.rollups = rollups;
    }

    public List<Group<HeapUtilization>> heapUtilization(Query query) {
        return rollups.read(query, List.of(Measure.UTILIZATION, Measure.PEAK), (key, summary) -> {
            Tally snapshots = summary.of(Measure.UTILIZATION);
            Tally peaks = summary.of(Measure.PEAK);
            if (snapshots.total() + peaks.total() == 0) {
                return null;
            }
            return new HeapUtilization(
                    Rollups.has(Measure.UTILIZATION, query) ? snapshots.total() : null,
                    Utilization.of(snapshots),
                    Rollups.has(Measure.PEAK, query) ? new SessionPeak(peaks.total(), Utilization.of(peaks)) : null);
        });
    }

    public List<Group<NativeMemory>> nativeMemory(Query query) {
        return rollups.read(query, List.of(Measure.NATIVE, Measure.ANON, Measure.ANON_PEAK), (key, summary) -> {
            var figures = new NativeMemory(
                    Percentiles.of(summary.of(Measure.NATIVE)),
                    Percentiles.of(summary.of(Measure.ANON)),
                    Percentiles.of(summary.of(Measure.ANON_PEAK)));
            return figures.equals(new NativeMemory(null, null, null)) ? null : figures;
        });
    }
}
