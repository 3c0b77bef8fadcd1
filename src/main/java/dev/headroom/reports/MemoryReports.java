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
    /** Over all snapshots, and over each session's highest. */
    public record HeapUtilization(
            long snapshots, @JsonUnwrapped Utilization utilization, SessionPeak sessionPeak) {}

    /** Over each session's highest snapshot. */
    public record SessionPeak(long sessions, @JsonUnwrapped Utilization utilization) {}

    /** Memory outside the Java heap. */
    public record NativeMemory(
            @Nullable Percentiles nativeBytes, @Nullable Percentiles anonBytes) {}

    private final Rollups rollups;

    MemoryReports(Rollups rollups) {
        this.rollups = rollups;
    }

    public List<Group<HeapUtilization>> heapUtilization(Query query) {
        return rollups.read(query, List.of(Measure.UTILIZATION, Measure.PEAK), (key, summary) -> {
            Tally snapshots = summary.of(Measure.UTILIZATION);
            Tally peaks = summary.of(Measure.PEAK);
            var figures = new HeapUtilization(
                    snapshots.total(),
                    Utilization.of(snapshots),
                    new SessionPeak(peaks.total(), Utilization.of(peaks)));
            return figures.snapshots() + figures.sessionPeak().sessions() == 0 ? null : figures;
        });
    }

    public List<Group<NativeMemory>> nativeMemory(Query query) {
        return rollups.read(query, List.of(Measure.NATIVE, Measure.ANON), (key, summary) -> {
            var figures = new NativeMemory(
                    Percentiles.of(summary.of(Measure.NATIVE)), Percentiles.of(summary.of(Measure.ANON)));
            return figures.nativeBytes() == null && figures.anonBytes() == null ? null : figures;
        });
    }
}
