package dev.headroom.gate;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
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

    /** One session's peak. {@code install} is any number that tells installs apart. */
    record Weighted(long bytes, double weight, long install) {}

    /** Sessions that are alike, each side's highest first. Neither side is empty. */
    record Alike(List<Weighted> baseline, List<Weighted> candidate) {
        List<Weighted> of(Side side) {
            return side == Side.BASELINE ? baseline : candidate;
        }
    }

    private final List<Alike> groups;
    private final Marks baseline;
    private final Marks candidate;

    /** The searches for the estimate and its bounds all begin with the same ratios. */
    private final Map<Double, RateRatio> markedAt = new HashMap<>();

    PeakRatio(List<Alike> groups) {
        this.groups = groups;
        baseline = new Marks(Side.BASELINE);
        candidate = new Marks(Side.CANDIDATE);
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
        return groups.isEmpty() ? null : super.estimate();
    }

    private RateRatio marked(double ratio) {
        return markedAt.computeIfAbsent(ratio, this::mark);
    }

    /** How often each side is among the highest tenth, once the candidate's peaks are divided by a ratio. */
    private RateRatio mark(double ratio) {
        baseline.clear();
        candidate.clear();
        List<RateRatio.Split> splits = new ArrayList<>();
        for (int group = 0; group < groups.size(); group++) {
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
        double room = TOP_SHARE * (baseline.groupWeights[group] + candidate.groupWeights[group]);
        while (room > 0) {
            double level = Math.max(before.level(), after.level());
            double weight = before.weightAt(level) + after.weightAt(level);
            double fraction = Math.min(1, room / weight);
            before.mark(level, fraction);
            after.mark(level, fraction);
            room -= weight;
        }
        return new RateRatio.Split(
                baseline.groupWeights[group], before.marked, candidate.groupWeights[group], after.marked);
    }

    /** A way down one side of a group, from its highest peak. */
    private static final class Descent {
        private final Marks side;
        private final double divisor;
        private final int end;
        private int next;
        private double marked;

        Descent(Marks side, int group, double divisor) {
            this.side = side;
            this.divisor = divisor;
            next = side.groupStarts[group];
            end = side.groupStarts[group + 1];
        }

        double level() {
            return levelOf(next);
        }

        double weightAt(double level) {
            double weight = 0;
            for (int i = next; levelOf(i) == level; i++) {
                weight += side.weights[i];
            }
            return weight;
        }

        void mark(double level, double fraction) {
            for (; level() == level; next++) {
                side.add(side.installs[next], fraction * side.weights[next]);
                marked += fraction * side.weights[next];
            }
        }

        private double levelOf(int position) {
            return position < end ? side.bytes[position] / divisor : -1;
        }
    }

    /** One side's peaks, and how its marks are spread over its installs. */
    private final class Marks {
        // Each ratio that is tried goes down every group, so their peaks lie end to end in plain arrays.
        private final long[] bytes;
        private final double[] weights;
        private final int[] installs;
        private final int[] groupStarts = new int[groups.size() + 1];

        private final double[] groupWeights = new double[groups.size()];
        private final double[] sessionsOfInstall;
        private final double[] marksOfInstall;
        private final double sessions;
        private final double squaresUnmarked;
        private double marks;

        /**
         * Of how far each install's marks are from a tenth of its sessions. Few are marked, so it follows each mark.
         */
        private double squares;

        Marks(Side side) {
            int peaks = groups.stream().mapToInt(group -> group.of(side).size()).sum();
            bytes = new long[peaks];
            weights = new double[peaks];
            installs = new int[peaks];
            sessionsOfInstall = new double[peaks];
            marksOfInstall = new double[peaks];
            var numbers = new LongIntHashMap(peaks);
            int next = 0;
            for (int group = 0; group < groups.size(); group++) {
                for (Weighted peak : groups.get(group).of(side)) {
                    int install = numbers.getOrDefault(peak.install(), numbers.size());
                    numbers.put(peak.install(), install);
                    bytes[next] = peak.bytes();
                    weights[next] = peak.weight();
                    installs[next++] = install;
                    groupWeights[group] += peak.weight();
                    sessionsOfInstall[install] += peak.weight();
                }
                groupStarts[group + 1] = next;
            }
            sessions = Arrays.stream(groupWeights).sum();
            squaresUnmarked = Arrays.stream(sessionsOfInstall)
                    .map(own -> TOP_SHARE * own * TOP_SHARE * own)
                    .sum();
        }

        void clear() {
            Arrays.fill(marksOfInstall, 0);
            marks = 0;
            squares = squaresUnmarked;
        }

        void add(int install, double more) {
            double excess = marksOfInstall[install] - TOP_SHARE * sessionsOfInstall[install];
            squares += more * (2 * excess + more);
            marksOfInstall[install] += more;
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
