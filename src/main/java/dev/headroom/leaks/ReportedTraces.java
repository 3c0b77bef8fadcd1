package dev.headroom.leaks;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The traces in one query's window and filters, from recaps or from rows. Those from logcat files are left out. */
public interface ReportedTraces {
    int MOST_LEAKCANARY_SIGNATURES = 100;

    /** Those that wait for their group, were set aside, or came when their app's budget was spent. */
    long ungrouped();

    /** Of the groups that were reported. */
    Set<String> signatures();

    /** By signature, in order of {@linkplain LeakHarm harm}, with the {@code settled} ones last. */
    Map<String, LeakReach.Reach> worst(List<String> settled, int limit);

    /** By signature, then by device class from the smallest up. */
    Map<String, Map<String, LeakReach.Reach>> byDeviceClass(Collection<String> signatures);

    /** The first hundred of each group, by its signature. */
    Map<String, List<String>> leakCanarySignatures(Collection<String> signatures);
}
