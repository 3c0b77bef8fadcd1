package dev.headroom.metrics;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Chooses the device classes and versions that get series. Devices send these and most other label values, so their
 * number and their length need a bound.
 */
final class LabelValues {
    private static final int DEVICE_CLASSES = 16;
    private static final int BUSIEST_VERSIONS = 5;
    private static final int RISING_VERSIONS = 3;

    /** Longer than any version, and than real class names. */
    static final int LONGEST = 200;

    private LabelValues() {}

    /** As it stands between the quotes. */
    static String escaped(String value) {
        return cut(value).replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }

    /**
     * Two series with equal labels would be one. So a cut value ends in a hash of the whole, which also makes it longer
     * than any that was left alone.
     */
    static String cut(String value) {
        if (value.length() <= LONGEST) {
            return value;
        }
        int end = Character.isHighSurrogate(value.charAt(LONGEST - 1)) ? LONGEST - 1 : LONGEST;
        return value.substring(0, end) + "~" + DigestUtils.sha256Hex(value).substring(0, 16);
    }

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
