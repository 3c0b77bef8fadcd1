package dev.headroom.gate;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many times as often something happens in the candidate's sessions as in the baseline's, over groups of sessions
 * that each have a rate of their own.
 *
 * <p>Given that an event happened in some group, the chance that it was the candidate's depends only on the ratio and
 * on the group's two session counts. So the groups' own rates drop out, and the likelihood is that of a series of coin
 * tosses. It needs no normal approximation, and holds for a handful of events or for none on one side.
 */
final class RateRatio extends Ratio {
    /** Harm is looked for first at four times the rate, since only a large effect can be found among few sessions. */
    static final double AIM_AT_HARM = Math.log(4);

    /** One group, with sessions on both sides. Counts may be fractions, where sessions are weighted. */
    record Split(double baselineSessions, double baselineEvents, double candidateSessions, double candidateEvents) {
        double events() {
            return baselineEvents + candidateEvents;
        }

        /** The chance that an event is the candidate's. */
        double candidateChance(double ratio) {
            return ratio * candidateSessions / (baselineSessions + ratio * candidateSessions);
        }
    }

    private final List<Split> splits;
    private final double eventsPerWitness;
    private final double aimBelow;

    /**
     * @param dispersion by what factor the variance grows because one install has several events
     * @param aimBelow how far below the ratio that {@link #surelyBelow} is asked about a healthy release lies, as a log
     */
    RateRatio(List<Split> splits, double dispersion, double aimBelow) {
        this.splits = splits.stream().filter(split -> split.events() > 0).toList();
        this.aimBelow = aimBelow;
        double events = 0;
        double sessions = 0;
        for (Split split : splits) {
            events += split.events();
            sessions += split.baselineSessions() + split.candidateSessions();
        }
        // A session has at most one event, so common events vary less than coin tosses do, by one minus their rate.
        // That is so near the middle. Where one side has no event at all it is half as much, which is what is taken.
        eventsPerWitness = dispersion * (sessions == 0 ? 1 : 1 - events / sessions / 2);
    }

    @Override
    boolean looksAbove(double ratio) {
        return surplus(ratio) > 0;
    }

    @Override
    boolean surelyAbove(double ratio, double errorRate) {
        return looksAbove(ratio)
                && SequentialTesting.refutes(distance -> logLikelihoodRatio(ratio, distance), AIM_AT_HARM, errorRate);
    }

    @Override
    boolean surelyBelow(double ratio, double errorRate) {
        return !looksAbove(ratio)
                && SequentialTesting.refutes(distance -> logLikelihoodRatio(ratio, -distance), aimBelow, errorRate);
    }

    @Override
    @Nullable
    Double estimate() {
        return splits.isEmpty() ? null : super.estimate();
    }

    /** One over the variance of the log of the estimate, if the two are equal. */
    double information() {
        double sum = 0;
        for (Split split : splits) {
            sum += split.events() * split.candidateChance(1) * (1 - split.candidateChance(1));
        }
        return sum / eventsPerWitness;
    }

    /** How many more independent events the candidate has than a ratio would give it. */
    double surplus(double ratio) {
        double sum = 0;
        for (Split split : splits) {
            sum += split.candidateEvents() - split.events() * split.candidateChance(ratio);
        }
        return sum / eventsPerWitness;
    }

    /** How much likelier the events are if the log of the ratio is greater by a distance. */
    private double logLikelihoodRatio(double ratio, double distance) {
        double growth = Math.expm1(distance);
        double sum = 0;
        for (Split split : splits) {
            sum += split.candidateEvents() * distance
                    - split.events() * Math.log1p(growth * split.candidateChance(ratio));
        }
        return sum / eventsPerWitness;
    }
}
