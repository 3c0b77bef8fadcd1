package dev.headroom.leaks;

import dev.headroom.recaps.DistinctSessions;
import dev.headroom.recaps.RecapCell;
import dev.headroom.recaps.RecapInput;
import dev.headroom.recaps.RecapOutput;
import dev.headroom.rollup.DistinctSketch;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a recap keeps of the traces of one group, of those that have none, or of one build. */
final class TraceCell implements RecapCell {
    private long traces;
    private long analyses;
    private final DistinctSessions sessions = new DistinctSessions();
    private final DistinctSketch installs = new DistinctSketch();
    private long sizedTraces;
    private long lastMillis;

    /** Junk sizes could overflow a long. Real ones add up exactly. */
    private double bytes;

    private final TreeSet<String> leakCanarySignatures = new TreeSet<>();

    /** The figures of cells that share no session, as those of different device classes do. */
    static LeakReach.Reach reachOf(Collection<TraceCell> cells) {
        long sessions = cells.stream().mapToLong(TraceCell::sessions).sum();
        var installs = new DistinctSketch();
        cells.forEach(cell -> installs.add(cell.installs));
        // Where the installs are an estimate, it is kept from passing the sessions.
        return new LeakReach.Reach(
                sessions, Math.min(installs.count(), sessions), analysesOf(cells), meanBytesOf(cells));
    }

    static long analysesOf(Collection<TraceCell> cells) {
        return cells.stream().mapToLong(TraceCell::analyses).sum();
    }

    static @Nullable Long meanBytesOf(Collection<TraceCell> cells) {
        long sized = cells.stream().mapToLong(cell -> cell.sizedTraces).sum();
        return sized == 0
                ? null
                : Math.round(cells.stream().mapToDouble(cell -> cell.bytes).sum() / sized);
    }

    /** Call it once for each analysis that has a trace here. */
    void addAnalysis(UUID sessionKey, boolean sessionHasOthers, @Nullable String installId) {
        analyses++;
        sessions.add(sessionKey, sessionHasOthers);
        if (installId != null) {
            installs.add(installId);
        }
    }

    void addTrace(String leakCanarySignature, @Nullable Long retainedBytes) {
        traces++;
        addSignature(leakCanarySignature);
        if (retainedBytes != null) {
            sizedTraces++;
            bytes += retainedBytes;
        }
    }

    /** A build's cell has only its traces, and it alone the time of the last. */
    void countForBuild(long at) {
        traces++;
        lastMillis = Math.max(lastMillis, at);
    }

    Instant lastAt() {
        return Instant.ofEpochMilli(lastMillis);
    }

    long traces() {
        return traces;
    }

    long analyses() {
        return analyses;
    }

    long sessions() {
        return sessions.count();
    }

    /** The first {@link ReportedTraces#MOST_LEAKCANARY_SIGNATURES}. */
    Set<String> leakCanarySignatures() {
        return leakCanarySignatures;
    }

    @Override
    public long listedBytes() {
        return sessions.listedBytes();
    }

    @Override
    public void writeTo(RecapOutput out) throws IOException {
        out.number(traces);
        out.number(lastMillis);
        out.number(analyses);
        sessions.writeTo(out);
        installs.writeTo(out.bytes());
        out.number(sizedTraces);
        out.bytes().writeDoubleNoTag(bytes);
        out.number(leakCanarySignatures.size());
        for (String signature : leakCanarySignatures) {
            out.name(signature);
        }
    }

    @Override
    public void addFrom(RecapInput in) throws IOException {
        traces += in.number();
        lastMillis = Math.max(lastMillis, in.number());
        analyses += in.number();
        sessions.addFrom(in);
        installs.addFrom(in.bytes());
        sizedTraces += in.number();
        bytes += in.bytes().readDouble();
        for (long left = in.number(); left > 0; left--) {
            addSignature(in.name());
        }
    }

    private void addSignature(String signature) {
        leakCanarySignatures.add(signature);
        if (leakCanarySignatures.size() > ReportedTraces.MOST_LEAKCANARY_SIGNATURES) {
            leakCanarySignatures.pollLast();
        }
    }
}
