package dev.headroom.grouping;

import dev.headroom.releases.Build;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A table of reports that are grouped by a text in which R8 may have changed the names. Every call comes in a
 * transaction that holds the app's {@linkplain GroupingQueue#lock lock}.
 *
 * @param <G> what a text says about its group
 */
public interface GroupedTable<G> {
    GroupingQueue.Subject subject();

    /** May be slow, and may fail: both the text and the mapping come from outside. */
    G groupOf(Build build, String text);

    /** Files the reports that still exist, which may have been in other groups until now. */
    void file(int app, Map<QueuedReports, G> groups);

    /** In SQL. It has an index on its columns {@code app_number} and {@code at}. */
    String name();

    /** Those of a version, whatever their build, from one time up to and including another. */
    List<QueuedReports> reportsOf(int app, String version, Instant from, Instant last);

    /** Converts some of the rows that 0.1.0 stored, and queues them. False if none was left. */
    boolean convertSome(int app);
}
