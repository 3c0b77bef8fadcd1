package dev.headroom.logcat;

import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;
import java.util.ArrayList;
import java.util.List;

/** Keeps all that a log tells. */
final class Heard implements LogcatListener {
    final List<GcEvent> gcs = new ArrayList<>();
    final List<Oom> ooms = new ArrayList<>();
    final List<LeakAnalysis> analyses = new ArrayList<>();
    final List<Integer> owners = new ArrayList<>();
    final List<LogProcess> processes = new ArrayList<>();

    @Override
    public void gc(int process, GcEvent event) {
        owners.add(process);
        gcs.add(event);
    }

    @Override
    public void oom(int process, Oom oom) {
        owners.add(process);
        ooms.add(oom);
    }

    @Override
    public void leaks(int process, LeakAnalysis analysis) {
        analyses.add(analysis);
    }

    @Override
    public void ended(LogProcess process) {
        processes.add(process);
    }
}
