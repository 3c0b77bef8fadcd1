package dev.headroom.gate;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;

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

    /** {@code groups} has each peak's group, as a number below {@code groupCount}. */
    SidePeaks(List<PeakTable.Peak> peaks, int[] groups, int groupCount) {
        int count = peaks.size();
        long[] bytesOf = new long[count];
        int[] installOf = new int[count];
        long[] installDayOf = new long[count];
        var installNumbers = new LongIntHashMap(count);
        var sessionsOfInstallDay = new LongIntHashMap(count);
        groupStarts = new int[groupCount + 1];
        for (int i = 0; i < count; i++) {
            PeakTable.Peak peak = peaks.get(i);
            bytesOf[i] = peak.bytes();
            installOf[i] = installNumbers.putOrAdd(peak.install(), installNumbers.size(), 0);
            installDayOf[i] = peak.day() * count + installOf[i];
            sessionsOfInstallDay.addTo(installDayOf[i], 1);
            groupStarts[groups[i] + 1]++;
        }
        installCount = installNumbers.size();
        Arrays.parallelPrefix(groupStarts, Integer::sum);

        bytes = new long[count];
        weights = new double[count];
        installs = new int[count];
        groupWeights = new double[groupCount];
        int[] order = IndirectSort.mergesort(
                0,
                count,
                (a, b) -> groups[a] != groups[b] ? groups[a] - groups[b] : Long.compare(bytesOf[b], bytesOf[a]));
        for (int place = 0; place < count; place++) {
            int i = order[place];
            bytes[place] = bytesOf[i];
            weights[place] = Math.min(1, MOST_SESSIONS_A_DAY / sessionsOfInstallDay.get(installDayOf[i]));
            installs[place] = installOf[i];
            groupWeights[groups[i]] += weights[place];
        }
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
