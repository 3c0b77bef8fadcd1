package dev.headroom.metrics;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Chooses the device classes and versions that get series. Devices send both, so their number needs a bound. */
final class LabelValues {
    private static final int DEVICE_CLASSES = 16;
    private static final int BUSIEST_VERSIONS = 5;
    private static final int RISING_VERSIONS = 3;

    private LabelValues() {}

    static List<String> deviceClasses(Map<String, Long> sessions) {
        return busiestFirst(sessions).limit(DEVICE_CLASSES).toList();
    }

    /** The busiest, and those that are rolling out: at 1% of users a release is smaller than many an old one. */
    static List<String> versions(Map<String, Long> dailySessions, Map<String, Long> weeklySessions) {
        List<String> all = busiestFirst(dailySessions).toList();
        // A steady version has a seventh of its week in the last day.
        Stream<String> rising = all.stream()
                .skip(BUSIEST_VERSIONS)
                .filter(version ->
                        4 * dailySessions.getOrDefault(version, 0L) > weeklySessions.getOrDefault(version, 0L))
                .limit(RISING_VERSIONS);
        return Stream.concat(all.stream().limit(BUSIEST_VERSIONS), rising).toList();
    }

    private static Stream<String> busiestFirst(Map<String, Long> sessions) {
        return sessions.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey);
    }
}
