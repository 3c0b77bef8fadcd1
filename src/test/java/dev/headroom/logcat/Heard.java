package dev.headroom.logcat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.GcEvent;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** Keeps all that a log tells. */
final class Heard implements LogcatListener {
    final List<GcEvent> gcs = new ArrayList<>();
    final List<Oom> ooms = new ArrayList<>();
    final List<LeakAnalysis> analyses = new ArrayList<>();
    final List<Exit> exits = new ArrayList<>();
    final List<Integer> owners = new ArrayList<>();
    final List<LogProcess> processes = new ArrayList<>();
    LogcatSummary summary;

    /** What a log of the app org.sample.notes tells, if it is read at that time. */
    static Heard from(String log, String now) {
        var heard = new Heard();
        try {
            heard.summary = LogcatReader.read(
                    new ByteArrayInputStream(log.getBytes(UTF_8)),
                    "org.sample.notes",
                    new LogTimes(null, ZoneOffset.UTC, Instant.parse(now)),
                    heard);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return heard;
    }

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
    public void exit(int process, Exit exit) {
        exits.add(exit);
    }

    @Override
    public void ended(LogProcess process) {
        processes.add(process);
    }
}
