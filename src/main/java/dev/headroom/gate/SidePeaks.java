package dev.headroom.gate;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * One release's session peaks of one kind: group after group, and each group's highest first. Every ratio that is tried
 * goes down every group, so they lie end to end in plain arrays.
 */
final class SidePeaks {
    /**
     * An install's sessions of one day together weigh no more than this many. A crash loop would else set the
     * percentile alone: its sessions all end at the limit, or all end before the heap has grown.
     */
    private static final double MOST_SESSIONS_A_DAY = 3;

    final long[] bytes;
    final double[] weights;

    /** Numbered from 0. */
    final int[] installs;

    final int installCount;
    final double[] groupWeights;
    private final int[] groupStarts;

    /** Takes each group's cells. */
    SidePeaks(List<List<PeakSample.Cell>> groups) {
        groupStarts = new int[groups.size() + 1];
        for (int group = 0; group < groups.size(); group++) {
            groupStarts[group + 1] = start(group)
                    + groups.get(group).stream()
                            .mapToInt(cell -> cell.bytes().size())
                            .sum();
        }
        int count = groupStarts[groups.size()];
        long[] bytesOf = new long[count];
        int[] installOf = new int[count];
        long[] dayOf = new long[count];
        var installNumbers = new LongIntHashMap(count);
        int next = 0;
        for (PeakSample.Cell cell : groups.stream().flatMap(List::stream).toList()) {
            for (int i = 0; i < cell.bytes().size(); i++, next++) {
                bytesOf[next] = cell.bytes().get(i);
                installOf[next] = installNumbers.putOrAdd(cell.installs().get(i), installNumbers.size(), 0);
                dayOf[next] = cell.day();
            }
        }
        installCount = installNumbers.size();
        double[] weightOf = weigh(installOf, dayOf, installCount);

        bytes = new long[count];
        weights = new double[count];
        installs = new int[count];
        groupWeights = new double[groups.size()];
        for (int group = 0; group < groups.size(); group++) {
            int place = start(group);
            for (int i :
                    IndirectSort.mergesort(place, end(group) - place, (a, b) -> Long.compare(bytesOf[b], bytesOf[a]))) {
                bytes[place] = bytesOf[i];
                weights[place] = weightOf[i];
                installs[place++] = installOf[i];
                groupWeights[group] += weightOf[i];
            }
        }
    }

    /** Few installs have enough sessions in a sample to lose weight, and only theirs are counted by day. */
    private static double[] weigh(int[] installOf, long[] dayOf, int installCount) {
        int[] sessionsOfInstall = new int[installCount];
        for (int install : installOf) {
            sessionsOfInstall[install]++;
        }
        int[] ofBusyInstalls = IntStream.range(0, installOf.length)
                .filter(i -> sessionsOfInstall[installOf[i]] > MOST_SESSIONS_A_DAY)
                .toArray();
        IntToLongFunction installDay = i -> dayOf[i] * installCount + installOf[i];
        var sessionsOfInstallDay = new LongIntHashMap();
        for (int i : ofBusyInstalls) {
            sessionsOfInstallDay.addTo(installDay.applyAsLong(i), 1);
        }
        double[] weights = new double[installOf.length];
        Arrays.fill(weights, 1);
        for (int i : ofBusyInstalls) {
            weights[i] = Math.min(1, MOST_SESSIONS_A_DAY / sessionsOfInstallDay.get(installDay.applyAsLong(i)));
        }
        return weights;
    }

    int start(int group) {
        return groupStarts[group];
    }

    int end(int group) {
        return groupStarts[group + 1];
    }

    double weightOf(int[] groups) {
        return Arrays.stream(groups).mapToDouble(group -> groupWeights[group]).sum();
    }

    /** Of some groups, none of them empty. It goes down them all together, so it passes only their highest tenth. */
    Evidence.Reading reading(int[] groups) {
        record Rest(int next, int end) {}
        var highestFirst = new PriorityQueue<Rest>((a, b) -> Long.compare(bytes[b.next()], bytes[a.next()]));
        int sessions = 0;
        for (int group : groups) {
            highestFirst.add(new Rest(start(group), end(group)));
            sessions += end(group) - start(group);
        }
        double room = PeakRatio.TOP_SHARE * weightOf(groups);
        for (Rest rest; (rest = highestFirst.poll()) != null; ) {
            room -= weights[rest.next()];
            if (room < 0) {
                return new Evidence.Reading(sessions, null, null, bytes[rest.next()]);
            }
            if (rest.next() + 1 < rest.end()) {
                highestFirst.add(new Rest(rest.next() + 1, rest.end()));
            }
        }
        return new Evidence.Reading(0, null, null, null);
    }
}
