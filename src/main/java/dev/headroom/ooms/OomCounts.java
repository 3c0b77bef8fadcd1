package dev.headroom.ooms;

import dev.headroom.query.GroupKey;
import dev.headroom.telemetry.OomKind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The figures of one answer of the {@code ooms} report, from recaps or from rows. */
interface OomCounts {
    int SCREENS_A_GROUP = 20;

    /** For their median, requested sizes are counted in steps that are under 1% wide: so many to a factor of e. */
    int SIZE_STEPS = 128;

    /** A group's counts. {@code id} names it in the other calls, and settles ties. */
    record GroupCounts(
            String id,
            GroupKey key,
            OomKind kind,
            @Nullable String screen,
            @Nullable String stackSignature,
            long reports,
            long sessions,
            long fatalSessions,
            long fatalInstalls,
            long textDropped,
            Instant sampleAt,
            long totalGroups) {}

    /** The groups that killed most sessions first. */
    List<GroupCounts> worst(int limit);

    /** By group, the smallest size in the first step that completes half of its errors. */
    Map<String, Long> medianRequestedBytes(List<GroupCounts> groups);

    /** The worst screens, by group, of those that are a place in the code. */
    Map<String, List<OomGroup.OnScreen>> screens(List<GroupCounts> groups);
}
