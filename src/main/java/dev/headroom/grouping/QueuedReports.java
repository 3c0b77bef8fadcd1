package dev.headroom.grouping;

import dev.headroom.releases.Build;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;

/**
 * The reports of one batch that have one text, and so belong in one group.
 *
 * @param digest of the shared text that decides the group
 */
public record QueuedReports(Build build, UUID sessionKey, long batchId, UUID digest) {
    /** Reads the columns {@code session_key}, {@code batch_id} and {@code digest}, and those of a build. */
    public static QueuedReports fromRow(ResultSet row) throws SQLException {
        return new QueuedReports(
                Build.fromRow(row),
                row.getObject("session_key", UUID.class),
                row.getLong("batch_id"),
                row.getObject("digest", UUID.class));
    }
}
