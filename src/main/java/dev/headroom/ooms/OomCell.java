package dev.headroom.ooms;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.headroom.recaps.DistinctSessions;
import dev.headroom.recaps.RecapCell;
import dev.headroom.recaps.RecapInput;
import dev.headroom.recaps.RecapOutput;
import dev.headroom.rollup.DistinctSketch;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.UUID;

/** What a recap keeps of the OOMs of one {@link OomTopic}. A group's part on a screen has only the counts. */
final class OomCell implements RecapCell {
    /** The errors whose requested sizes are in one of the {@link OomCounts#SIZE_STEPS}. */
    private static final class SizeStep {
        long reports;
        long smallest = Long.MAX_VALUE;
    }

    private long reports;
    private final DistinctSessions sessions = new DistinctSessions();
    private final DistinctSessions fatalSessions = new DistinctSessions();
    private final DistinctSketch fatalInstalls = new DistinctSketch();
    private long textDropped;
    private final IntObjectHashMap<SizeStep> sizes = new IntObjectHashMap<>();

    /** The sample is the newest of the errors with the highest rank, for which a stack counts more than a death. */
    private long sampleRank;

    private long sampleMicros;

    void count(UUID sessionKey, boolean sessionHasOthers, boolean fatal) {
        reports++;
        sessions.add(sessionKey, sessionHasOthers);
        if (fatal) {
            fatalSessions.add(sessionKey, sessionHasOthers);
        }
    }

    /** A build's cell has only its reports, with the newest as the sample. */
    void countForBuild(Instant at) {
        reports++;
        offerSample(false, false, at);
    }

    void addFatalInstall(String install) {
        fatalInstalls.add(install);
    }

    void addTextDropped() {
        textDropped++;
    }

    void addSize(long bytes) {
        addSizes((int) (Math.log(bytes + 1.0) * OomCounts.SIZE_STEPS), 1, bytes);
    }

    void offerSample(boolean hasStack, boolean fatal, Instant at) {
        offerSample((hasStack ? 2 : 0) + (fatal ? 1 : 0), at.getEpochSecond() * 1_000_000 + at.getNano() / 1000);
    }

    long reports() {
        return reports;
    }

    long sessions() {
        return sessions.count();
    }

    long fatalSessions() {
        return fatalSessions.count();
    }

    /** Where it is an estimate, it is kept from passing the sessions. */
    long fatalInstalls() {
        return Math.min(fatalInstalls.count(), fatalSessions());
    }

    long textDropped() {
        return textDropped;
    }

    Instant sampleAt() {
        return Instant.EPOCH.plus(sampleMicros, ChronoUnit.MICROS);
    }

    /** Empty if no error gives a size. */
    OptionalLong medianRequestedBytes() {
        int[] steps = sizes.keys().toArray();
        Arrays.sort(steps);
        long all =
                Arrays.stream(steps).mapToLong(step -> sizes.get(step).reports).sum();
        long soFar = 0;
        for (int step : steps) {
            soFar += sizes.get(step).reports;
            if (2 * soFar >= all) {
                return OptionalLong.of(sizes.get(step).smallest);
            }
        }
        return OptionalLong.empty();
    }

    @Override
    public long listedBytes() {
        return sessions.listedBytes() + fatalSessions.listedBytes();
    }

    @Override
    public void writeTo(RecapOutput out) throws IOException {
        out.number(reports);
        sessions.writeTo(out);
        fatalSessions.writeTo(out);
        fatalInstalls.writeTo(out.bytes());
        out.number(textDropped);
        out.number(sampleRank);
        out.number(sampleMicros);
        out.number(sizes.size());
        for (var step : sizes) {
            out.number(step.key);
            out.number(step.value.reports);
            out.number(step.value.smallest);
        }
    }

    @Override
    public void addFrom(RecapInput in) throws IOException {
        reports += in.number();
        sessions.addFrom(in);
        fatalSessions.addFrom(in);
        fatalInstalls.addFrom(in.bytes());
        textDropped += in.number();
        offerSample(in.number(), in.number());
        for (long left = in.number(); left > 0; left--) {
            addSizes((int) in.number(), in.number(), in.number());
        }
    }

    private void addSizes(int number, long count, long smallest) {
        SizeStep step = sizes.get(number);
        if (step == null) {
            step = new SizeStep();
            sizes.put(number, step);
        }
        step.reports += count;
        step.smallest = Math.min(step.smallest, smallest);
    }

    private void offerSample(long rank, long micros) {
        if (rank > sampleRank || (rank == sampleRank && micros > sampleMicros)) {
            sampleRank = rank;
            sampleMicros = micros;
        }
    }
}
