package dev.headroom.query;

import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Which sessions to read of many, as shares from 0 to 1. An even sample mirrors them all, but however many they are, it
 * has too few of a rare class to judge that class. So more of those are read.
 *
 * @param ofRareClasses each is above the even share
 */
public record SampleShares(double even, Map<String, Double> ofRareClasses) {
    /** Each makes a statement slower, and anybody can post classes. Real fleets have fewer. */
    private static final int MOST_RARE_CLASSES = 12;

    /** For about {@code inAll} sessions, and {@code inAClass} of each class. */
    public static SampleShares of(Map<String, Long> sessionsOfClass, int inAll, int inAClass) {
        long sessions =
                sessionsOfClass.values().stream().mapToLong(Long::longValue).sum();
        double even = share(inAll, sessions);
        return new SampleShares(
                even,
                sessionsOfClass.entrySet().stream()
                        .filter(own -> !own.getKey().equals(Dimension.OTHER) && share(inAClass, own.getValue()) > even)
                        .sorted(Map.Entry.<String, Long>comparingByValue(Comparator.reverseOrder())
                                .thenComparing(Map.Entry::getKey))
                        .limit(MOST_RARE_CLASSES)
                        .collect(Collectors.toMap(Map.Entry::getKey, own -> share(inAClass, own.getValue()))));
    }

    private static double share(int wanted, long sessions) {
        return Math.min(1, (double) wanted / sessions);
    }
}
