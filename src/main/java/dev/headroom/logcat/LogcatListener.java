package dev.headroom.logcat;

import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;

/**
 * Gets what a log tells, as it is read. A process goes by a number, counted from 0, because a pid can be missing or
 * used again. Its events of one kind come in the log's order, but for OOMs, which wait until it is clear whether they
 * were caught.
 */
public interface LogcatListener {
    void gc(int process, GcEvent event);

    void oom(int process, Oom oom);

    void leaks(int process, LeakAnalysis analysis);

    /** The system killed the process. Comes at most once, after its other events. */
    void exit(int process, Exit exit);

    /** Comes once for each process, after its last event, since its name and limit may show only at its end. */
    void ended(LogProcess process);
}
