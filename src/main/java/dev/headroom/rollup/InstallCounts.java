package dev.headroom.rollup;

import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.GroupKey;
import dev.headroom.query.Installs;
import dev.headroom.query.Query;
import dev.headroom.telemetry.Device;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The distinct installs that started a session.
 *
 * <p>A sketch costs some bytes for each install in each row that holds it, so only the rows by class, version and
 * environment have one. By any other dimension, installs are counted from the sessions' own rows, where that is quick.
 */
@Component
public class InstallCounts {
    /** The sketches of so many groups fit in the memory that one answer may take. */
    public static final int MAX_GROUPS = 500;

    private static final int MAX_ROWS_COUNTED = 50_000;

    /** The sessions that a sketch has seen. Rollups from before the sketches have more sessions than that. */
    private static final String SESSIONS_SEEN = "seen";

    private final Rollups rollups;

    InstallCounts(Rollups rollups) {
        this.rollups = rollups;
    }

    /** Call it once for each session. A session without an install id adds no install. */
    static void add(Summary summary, Device device) {
        Tally installs = summary.of(Measure.INSTALLS);
        installs.add(SESSIONS_SEEN, 1);
        if (device.installId() != null) {
            installs.addDistinct(device.installId());
        }
    }

    /**
     * A group is left out where its installs are not known. {@code hasAllRows} is what {@link Rollups} says of the
     * query.
     */
    public Map<GroupKey, Long> byGroup(Query query, boolean hasAllRows) {
        if (Layout.RELEASE.dimensions.containsAll(query.dimensions())) {
            List<Measure> measures = List.of(Measure.SESSIONS, Measure.INSTALLS);
            return rollups.read(query, measures, (key, summary) -> sketched(query, key, summary)).stream()
                    .collect(Collectors.toMap(Group::key, Group::figures));
        }
        return hasAllRows && hasFewRows(query) ? Installs.byGroup(rollups.sessionRows(query)) : Map.of();
    }

    private static @Nullable Long sketched(Query query, GroupKey key, Summary summary) {
        Tally installs = summary.of(Measure.INSTALLS);
        boolean sawAll =
                installs.count(SESSIONS_SEEN) == summary.of(Measure.SESSIONS).count(SessionCounts.ALL);
        // A version that gets past its cap late takes its sessions out of "other", but a sketch can give nothing back.
        boolean mayHoldMore = key.values().contains(Dimension.OTHER)
                || query.filters().values().stream().anyMatch(values -> values.contains(Dimension.OTHER));
        return sawAll && !mayHoldMore ? installs.distinct() : null;
    }

    /** Whether the window's sessions are few. A filter spares the reading of none. */
    private boolean hasFewRows(Query query) {
        long sessions = rollups
                .read(
                        Query.of(query.app(), query.window()),
                        List.of(Measure.SESSIONS),
                        (key, summary) -> summary.of(Measure.SESSIONS).count(SessionCounts.ALL))
                .stream()
                .mapToLong(Group::figures)
                .sum();
        return sessions <= MAX_ROWS_COUNTED;
    }
}
