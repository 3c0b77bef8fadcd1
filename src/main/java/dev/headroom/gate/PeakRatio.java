package dev.headroom.gate;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The candidate's 90th percentile of session peaks over the baseline's, common to some groups of alike sessions.
 *
 * <p>If that ratio is r, then dividing the candidate's peaks by r gives both sides the same percentile. So each group's
 * peaks are ranked together in that way, and its highest tenth is marked. Being marked is an event whose rate is equal
 * on both sides exactly if r is right, which {@link RateRatio} tests. Nothing is assumed of the peaks' distribution,
 * and a group of a few sessions still tells what it can.
 */
final class PeakRatio extends Ratio {
    static final double TOP_SHARE = 0.1;

    /** Peaks that are a fifth below some ratio are marked about a third as often. */
    private static final double AIM_BELOW = Math.log(3);

    private final int[] groups;
    private final Marks baseline;
    private final Marks candidate;

    /** The searches for the estimate and its bounds all begin with the same ratios. */
    private final Map<Double, RateRatio> markedAt = new HashMap<>();

    /** Both sides must have peaks in each of the groups. */
    PeakRatio(SidePeaks baseline, SidePeaks candidate, int[] groups) {
        this.groups = groups;
        this.baseline = new Marks(baseline, groups);
        this.candidate = new Marks(candidate, groups);
    }

    @Override
    boolean looksAbove(double ratio) {
        return marked(ratio).looksAbove(1);
    }

    @Override
    boolean surelyAbove(double ratio, double errorRate) {
        return marked(ratio).surelyAbove(1, errorRate);
    }

    @Override
    boolean surelyBelow(double ratio, double errorRate) {
        return marked(ratio).surelyBelow(1, errorRate);
    }

    @Override
    @Nullable
    Double estimate() {
        return groups.length == 0 ? null : super.estimate();
    }

    private RateRatio marked(double ratio) {
        return markedAt.computeIfAbsent(ratio, this::mark);
    }

    /** How often each side is among the highest tenth, once the candidate's peaks are divided by a ratio. */
    private RateRatio mark(double ratio) {
        baseline.clear();
        candidate.clear();
        List<RateRatio.Split> splits = new ArrayList<>();
        for (int group : groups) {
            splits.add(markHighest(group, ratio));
        }
        // The smaller side makes most of a comparison's variance, so its dispersion weighs most.
        double dispersion = 0;
        double weights = 0;
        double ofBaseline = baseline.dispersion();
        double ofCandidate = candidate.dispersion();
        for (RateRatio.Split split : splits) {
            double share = split.candidateChance(1);
            double weight = split.events() * share * (1 - share);
            dispersion += weight * (share * ofBaseline + (1 - share) * ofCandidate);
            weights += weight;
        }
        return new RateRatio(splits, splits.isEmpty() ? 1 : dispersion / weights, AIM_BELOW);
    }

    /** Goes down both sides together. Equal peaks that do not all fit into the tenth share what is left of it. */
    private RateRatio.Split markHighest(int group, double ratio) {
        var before = new Descent(baseline, group, 1);
        var after = new Descent(candidate, group, ratio);
        double baselineSessions = baseline.peaks.groupWeights[group];
        double candidateSessions = candidate.peaks.groupWeights[group];
        double room = TOP_SHARE * (baselineSessions + candidateSessions);
        while (room > 0) {
            double level = Math.max(before.level, after.level);
            int beforeEnd = before.endOf(level);
            int afterEnd = after.endOf(level);
            double weight = before.weightUntil(beforeEnd) + after.weightUntil(afterEnd);
            double fraction = weight <= room ? 1 : room / weight;
            before.markUntil(beforeEnd, fraction);
            after.markUntil(afterEnd, fraction);
            room -= weight;
        }
        return new RateRatio.Split(baselineSessions, before.marked, candidateSessions, after.marked);
    }

    /** A way down one side of a group, from its highest peak. */
    private static final class Descent {
        private final Marks marks;
        private final SidePeaks peaks;
        private final double divisor;
        private final int end;
        private int next;

        /** That of the next peak, or -1 past the last. */
        private double level;

        private double marked;

        Descent(Marks marks, int group, double divisor) {
            this.marks = marks;
            this.divisor = divisor;
            peaks = marks.peaks;
            next = peaks.start(group);
            end = peaks.end(group);
            level = peaks.bytes[next] / divisor;
        }

        /** Past the peaks that are at a level. None may be above it. */
        int endOf(double highest) {
            int past = next;
            while (level == highest && past < end && peaks.bytes[past] == peaks.bytes[next]) {
                past++;
            }
            return past;
        }

        double weightUntil(int past) {
            double weight = 0;
            for (int i = next; i < past; i++) {
                weight += peaks.weights[i];
            }
            return weight;
        }

        void markUntil(int past, double fraction) {
            for (; next < past; next++) {
                marks.add(peaks.installs[next], fraction * peaks.weights[next]);
                marked += fraction * peaks.weights[next];
                level = next + 1 < end ? peaks.bytes[next + 1] / divisor : -1;
            }
        }
    }

    /** How one side's marks are spread over its installs. */
    private static final class Marks {
        private final SidePeaks peaks;
        private final double[] sessionsOfInstall;
        private final double[] marksOfInstall;
        private final IntArrayList markedInstalls = new IntArrayList();
        private final double sessions;
        private final double squaresUnmarked;
        private double marks;

        /**
         * Of how far each install's marks are from a tenth of its sessions. Few are marked, so it follows each mark.
         */
        private double squares;

        Marks(SidePeaks peaks, int[] groups) {
            this.peaks = peaks;
            sessionsOfInstall = new double[peaks.installCount];
            marksOfInstall = new double[peaks.installCount];
            for (int group : groups) {
                for (int i = peaks.start(group); i < peaks.end(group); i++) {
                    sessionsOfInstall[peaks.installs[i]] += peaks.weights[i];
                }
            }
            sessions = peaks.weightOf(groups);
            double sum = 0;
            for (double own : sessionsOfInstall) {
                sum += TOP_SHARE * own * TOP_SHARE * own;
            }
            squaresUnmarked = sum;
        }

        void clear() {
            for (int i = 0; i < markedInstalls.size(); i++) {
                marksOfInstall[markedInstalls.get(i)] = 0;
            }
            markedInstalls.clear();
            marks = 0;
            squares = squaresUnmarked;
        }

        void add(int install, double more) {
            double excess = marksOfInstall[install] - TOP_SHARE * sessionsOfInstall[install];
            squares += more * (2 * excess + more);
            marksOfInstall[install] += more;
            markedInstalls.add(install);
            marks += more;
        }

        /**
         * An install that peaks high once tends to do so again, so its sessions are not independent witnesses. This
         * sums the squares of how far each install's marks are from a tenth of its sessions, and divides by the same
         * sum over single sessions. Measuring from a tenth, and not from the side's own share, is what keeps a few
         * unusual installs from looking like agreement among many.
         */
        double dispersion() {
            double bySession = marks * (1 - TOP_SHARE) * (1 - TOP_SHARE) + (sessions - marks) * TOP_SHARE * TOP_SHARE;
            return squares > bySession ? squares / bySession : 1;
        }
    }
}
