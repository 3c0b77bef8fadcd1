package dev.headroom.telemetry;

import java.util.List;

/** One run of LeakCanary, or of Headroom's dump analyser. A clean run has no traces. */
public record LeakAnalysis(long at, List<LeakTrace> traces) {
    public LeakAnalysis movedTo(long time) {
        return new LeakAnalysis(time, traces);
    }
}
